"""What stands behind `crosscheck verify`: proofs, the three routes to each number, and the misprints."""
