"""`cilog test`: runs a checks file on submissions, and reports their marks."""
