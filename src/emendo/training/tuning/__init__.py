"""Fitting weights, thresholds and filters to a dev set."""
