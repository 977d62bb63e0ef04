"""Studies that test predictions, their run store and recorded results, and log diagnostics."""
