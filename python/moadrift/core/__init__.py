"""What a detector, a model and a block of rows are. The same names exist in Java."""
