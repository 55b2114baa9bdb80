"""Each method written plainly from its description, with none of the product's shortcuts.

A module has `SPECS`, the settings to compare, and `alarms(block, **params)`, which yields each
alarm's row and statistic. `ROWS` may shorten the stream for a slow one. `TOLERANCE` is for one
whose library solves or rounds differently.
"""
