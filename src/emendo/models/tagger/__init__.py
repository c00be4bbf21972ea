"""Inference with the edit tagger: its subwords, encoder, tags and candidates."""
