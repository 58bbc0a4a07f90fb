"""Loading, commands and the top level, with no terminal in them and no subject."""
