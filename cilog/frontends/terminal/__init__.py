"""The `cilog` command: its options, the prompt, and input and output through pipes."""
