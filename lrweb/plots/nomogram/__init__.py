"""A nomogram: where its marks and words go, and the plot that draws them."""
