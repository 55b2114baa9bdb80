"""Each method written plainly from its description, with none of the product's shortcuts.

`moadrift.conformance.rules.oracles` says what a module holds.
"""
