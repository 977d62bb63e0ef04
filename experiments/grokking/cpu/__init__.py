"""The two-layer model on a CPU, differentiated by hand and compiled by numba."""
