"""The ways to run cilog. All input, printing and threads are here."""
