"""The HEF paper's grokking experiments, and its open protocols 1 and 2."""

from . import precision

STUDIES = [precision.STUDY]
