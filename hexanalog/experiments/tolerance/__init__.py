"""How often a machine of real parts plays the ideal machine's moves."""
