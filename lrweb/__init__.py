"""Logistic regression: read a table, fit it, judge the fit, and predict."""
