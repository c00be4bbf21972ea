"""Tokens, sentences, casing and offsets."""
