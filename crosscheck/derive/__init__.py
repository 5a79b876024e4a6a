"""What stands behind `crosscheck derive`: choosing derivations, putting data into them, and writing them out."""
