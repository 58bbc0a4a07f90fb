"""The conversation with a user, with no terminal in it."""
