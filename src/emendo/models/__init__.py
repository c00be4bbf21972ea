"""Model inference and model directories."""
