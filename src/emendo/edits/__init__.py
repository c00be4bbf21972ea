"""Edits and hypotheses: the input and output types of every stage."""
