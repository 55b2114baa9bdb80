"""Watches production for `detect` and `monitor`.

A `Watch` turns a table's batches into dated alarms. A `Monitor` adds each period's sums to a
`Ledger`, from which `review` makes the findings, and `page` draws them. `job` runs it all.
"""
