"""The ways in: command line, report, lessons and pytest plugin."""
