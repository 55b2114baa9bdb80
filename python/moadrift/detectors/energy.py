"""The energy distance (Székely, 2002), batch by batch."""

from moadrift.families.batch_test import OrderTest, threshold_param


class Energy(OrderTest):
    """Energy distance between each feature's batches: squared gaps, summed over the values."""

    threshold = threshold_param(paper=0.1)
    test = "ENERGY"
