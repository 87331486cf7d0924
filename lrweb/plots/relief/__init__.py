"""Surfaces in relief: projected by numpy, and drawn as flat shapes."""
