"""Training a small transformer on modular arithmetic. Only `settings` can be imported without torch."""
