"""Trains models and tunes their parameters. Only this package imports torch."""
