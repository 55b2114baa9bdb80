"""Files, pipes, frames, named data sets and generated streams, as batches of columns.

Each format yields a `Table` of typed values, and `core.schema` decides what its columns are.
"""
