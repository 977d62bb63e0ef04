"""Evolve small cells on small examples. Only `compiled` and what imports it need numba."""
