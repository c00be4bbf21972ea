"""Reading, writing and fetching corpora."""
