"""The papers that ship with lemmalab, each claim beside its evidence."""
