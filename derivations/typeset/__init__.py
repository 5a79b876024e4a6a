"""Derivations as LaTeX and Markdown: `layout` decides what goes on each line, and the writers spell it."""
