"""A reader for each syntax. `registry` selects one by name or file extension."""
