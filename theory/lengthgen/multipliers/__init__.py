"""Multiplication (phases 13 and 14). The paper lists neither search space; these are ours."""

from . import programs, flows  # noqa: F401
