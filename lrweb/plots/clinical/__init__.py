"""Plots for papers: forests, decision curves and nomograms."""
