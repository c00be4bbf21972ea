"""Training the phrase-based SMT system."""
