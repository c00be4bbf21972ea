"""Standard metrics for grammatical error correction and detection."""
