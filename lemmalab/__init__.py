"""Make a theory paper checkable."""
