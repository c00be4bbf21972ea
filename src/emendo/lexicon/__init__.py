"""The word table, morphology and spelling candidates."""
