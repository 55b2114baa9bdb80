"""Estimates a model's performance in each period, from its outputs and whatever labels there are.

`outcomes` learns what to expect of a row, and counts rows into a `tally`. `metrics` reads a metric
from such counts. `estimates` corrects the label-free value: `selection` weighs the labels, and
`tracking` follows the error that they show. docs/monitoring.md has the method.
"""
