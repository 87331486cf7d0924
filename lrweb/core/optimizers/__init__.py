"""One optimiser a file, each a generator of steps over an objective."""
