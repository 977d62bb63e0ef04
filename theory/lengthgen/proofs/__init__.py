"""From an evolved machine to a statement, and from the statement to a verdict of the kernel."""
