"""Reading text into terms, and writing terms as text."""
