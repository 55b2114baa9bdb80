"""Histograms of binned rows, and tests on them."""
