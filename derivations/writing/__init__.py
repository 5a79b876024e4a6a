"""The language in which derivations are written, and their proof."""
