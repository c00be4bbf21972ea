"""Building the lexicon."""
