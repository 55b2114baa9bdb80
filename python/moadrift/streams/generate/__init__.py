"""Streams with known change points."""
