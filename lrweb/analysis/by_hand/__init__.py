"""A model in forms that a person can work out: an equation, scales of points, a points table."""
