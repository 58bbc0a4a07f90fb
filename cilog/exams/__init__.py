"""`cilog exam`: variants of a question, each with its problem file and a worked key.

A `Kind` drafts a problem as a program. The program is loaded and run as a user's would be, and the
question and its key are written from that run's events. `variants` keeps the drafts that are worth
setting, and `folder` writes them out.
"""
