"""Tests of one number a row, such as a confidence or a loss."""
