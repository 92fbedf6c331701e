"""Ways to show positions, readings and comparisons. Nothing here solves a circuit."""
