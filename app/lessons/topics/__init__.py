"""One lesson to a module."""
