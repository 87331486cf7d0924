"""Matched sets: the rows and columns that tell something within them, and how to spot them."""
