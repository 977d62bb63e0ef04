"""Emergent length generalisation."""
