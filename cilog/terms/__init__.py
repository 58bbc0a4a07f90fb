"""Terms, and the operations on them that every other layer shares."""
