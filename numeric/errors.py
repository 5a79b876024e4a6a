class DataError(ValueError):
    """Data or a formula that cannot be fitted. The message names the cause."""
