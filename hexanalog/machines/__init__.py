"""The wiring and the selector of each machine, and `read`, which puts them through a solver."""
