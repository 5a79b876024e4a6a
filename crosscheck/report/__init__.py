"""Each module renders checked files in one format, as a stream of text."""
