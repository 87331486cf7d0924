"""Choices about an outcome's classes that its cells alone do not settle."""
