"""Qdrant and the embedder."""
