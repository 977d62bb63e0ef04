"""HEF's practitioner toolkit: read a training log, find its events, classify it and advise."""
