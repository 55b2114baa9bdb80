"""The page of `monitor` and of `detect --plot`: its sentences, its figures and its layout."""
