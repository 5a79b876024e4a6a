"""The links of a chain that are about numbers."""
