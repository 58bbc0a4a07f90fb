"""The predicates that exist before a user defines any."""
