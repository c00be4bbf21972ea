"""Extraction of prose from files, and writing of corrections back to them."""
