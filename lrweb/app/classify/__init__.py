"""The Classify view: one state object, and a section for each step from file to prediction."""
