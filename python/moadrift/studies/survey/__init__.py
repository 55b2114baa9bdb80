"""The benchmark of all detectors, for quality and cost, that Werner et al. (2023) ask for."""
