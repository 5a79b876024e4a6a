"""Regression on numbers."""
