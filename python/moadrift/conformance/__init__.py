"""The rules that every detector keeps, as tests. `moadrift check` runs them on a user's own."""

CHOSEN = "MOADRIFT_CHECK"
"""The environment variable that names the detector to check. Without it, all of ours are."""
