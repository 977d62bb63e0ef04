"""Terms, claims, evidence, verdicts and the dependency graph. Knows no paper."""
