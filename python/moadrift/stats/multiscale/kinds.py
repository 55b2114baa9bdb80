"""The kinds of score. A row's scores stand in this order."""

LEVEL, SPREAD, RESIDUAL, PRODUCT, CATEGORY, STEP, RANGE, UNSEEN, MISSING, REPEAT = range(10)
KINDS = 10
# The kinds before this one are also tested together, by their sum of squares.
POOLED = STEP
# From this kind on, a score counts events that are usually faults.
FAULTS = UNSEEN
# Scores are scaled so that a shift of one standard deviation moves a level score this far.
UNIT = 0.4
