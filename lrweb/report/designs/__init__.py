"""Words and tables for study designs."""
