"""Each module here lists its studies in `STUDIES`."""
