"""A text file of any length, read a block at a time to the same effect as if it were read whole.

What the reader judges by the whole file is judged once, by the same code, on the few rows that bear
on it. Each block is then read as was decided.
"""
