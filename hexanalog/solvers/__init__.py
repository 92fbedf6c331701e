"""Three ways from any circuit to its operating point."""
