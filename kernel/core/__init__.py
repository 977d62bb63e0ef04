"""The trusted core. A wrong verdict needs a fault here, in `verdicts.py` or `audit.py`, or in both solvers at once."""
