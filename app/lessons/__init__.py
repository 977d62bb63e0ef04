"""A short course, built from the live claims. Each module of `topics` is the source of one page and one notebook."""

from .course import course, exercise, exercises

__all__ = ["course", "exercise", "exercises"]
