"""Correction of a corpus of records, on one machine or on a cluster."""
