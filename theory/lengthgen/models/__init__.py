"""Machines, lattices and tasks as plain data, with the searches that suggest invariants and counterexamples."""
