"""From bytes to a document: its prose, formulas, code, printed output and tables."""
