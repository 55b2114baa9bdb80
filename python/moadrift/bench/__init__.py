"""Evaluations and what they report."""
