"""Reads a text's R and Python for its data and models. Nothing in it is ever run."""
