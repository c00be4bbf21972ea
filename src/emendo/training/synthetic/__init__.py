"""Generators of synthetic errors, which turn correct text into training pairs."""
