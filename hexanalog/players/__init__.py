"""Anything that chooses a move, and the solvers behind perfect play."""
