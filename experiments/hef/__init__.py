"""The instruments that test the HEF paper's predictions outside grokking. `rules` says what their readings mean."""
