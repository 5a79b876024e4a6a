"""R's model formulas, from text to a design matrix. A formula is data: no part of it is ever run."""
