"""Phrase-based statistical machine translation, from ungrammatical English into correct English."""
