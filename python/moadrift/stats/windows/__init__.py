"""Statistics of a sliding window against a reference, and the rules that threshold them."""
