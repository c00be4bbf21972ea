"""Stages that remove edits: by error type, by suppression rule or by re-scoring."""
