"""Sentences of the study designs and of prediction models."""
