"""Keeps autocorrelation, cycles and bursts from raising alarms. Detectors use `EmpiricalNull`."""
