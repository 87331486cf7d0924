"""An optimiser that the visitor writes, as assignments in the language of lrweb/expressions.py."""
