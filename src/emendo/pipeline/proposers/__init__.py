"""Stages that propose edits."""
