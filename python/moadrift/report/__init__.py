"""Turns a folder of results into tables and one page that opens offline."""
