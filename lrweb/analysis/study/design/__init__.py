"""How the rows were sampled and weighted, and what is held fixed for them."""
