"""SLEP's five predictions, tested on learners. `examine.examine` puts your own through the same tests."""
