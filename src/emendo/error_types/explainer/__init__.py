"""Explanations that name the grammar rule behind an edit."""
