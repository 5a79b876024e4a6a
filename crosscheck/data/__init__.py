"""Tables of data, from CSV, TSV and spreadsheet files as people save them."""

from crosscheck.data.table import Table, read_table

__all__ = ["Table", "read_table"]
