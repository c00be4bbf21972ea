"""Checking a document: from its prose to suggestions with source offsets."""
