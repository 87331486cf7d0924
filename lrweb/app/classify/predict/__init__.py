"""The Predict section: a file to score, and one case to type in."""
