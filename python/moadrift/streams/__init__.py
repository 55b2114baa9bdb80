"""Files, pipes, frames, named data sets and generated streams, as blocks of numbers.

Each format yields a `Table` of Arrow batches. `columns` decides what each column is, and
`selection` which are features and which is the class.
"""
