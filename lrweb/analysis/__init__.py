"""A table and settings to results."""
