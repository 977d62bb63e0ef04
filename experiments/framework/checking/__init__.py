"""The check of assumptions: numpy finds a suspect part of a model, and the terms of theory/hef judge it."""
