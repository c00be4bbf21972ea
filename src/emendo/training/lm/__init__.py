"""Estimating n-gram language models, and exporting pretrained ones."""
