"""The store's contents as the rows of the source tables, each with its table's name."""
