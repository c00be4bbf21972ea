"""Stages that combine, calibrate and sort hypotheses."""
