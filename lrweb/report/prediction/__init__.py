"""Words and tables for judging and using a prediction model."""
