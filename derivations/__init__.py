"""Expressions, their values and their proofs, and the catalogue of derivations."""
