class InputError(ValueError):
    """The user's input is at fault. The message names the cause, and the command line exits 2 with it."""
