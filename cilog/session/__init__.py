"""The state with a user, with no terminal in it."""
