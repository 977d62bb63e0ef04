"""The two-layer model on a CPU: differentiated by hand, and compiled by LLVM for the run's exact shapes."""
