"""Plain mathematics on arrays: information, Gibbs laws, contraction, Fisher geometry, paths and fits."""
