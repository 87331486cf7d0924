"""Made-up data sets, drawn from a seed."""
