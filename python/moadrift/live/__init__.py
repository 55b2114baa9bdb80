"""A deployed model, kept current by the same loop that evaluations use."""
