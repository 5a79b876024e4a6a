"""Checks the mathematics in statistics texts."""
