"""The parts of `multiscale`, in the order in which a row meets them.

`scorer` turns it into scores, with `ranks`, `relations`, `categories` and `seasons`. `ladder` tests
their means over many window lengths, against limits from `thresholds` and `noise`. When a test
fires, `finding` says which scores moved and since when, `drifts` whether that is news, and
`changes` how to put it in the features' own units.
"""
