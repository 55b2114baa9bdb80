"""CSV and its kin: `layout` finds the table, `records` splits it, and `columns` reads the cells."""
