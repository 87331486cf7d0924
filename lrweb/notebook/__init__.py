"""What the Python calls take and give back: keywords, frames, and results that show themselves."""
