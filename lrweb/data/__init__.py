"""Bytes to a typed table, a table to features, and the built-in data sets."""
