"""The two papers' experiments and tables."""
