"""The box in which the visitor writes an update rule."""
