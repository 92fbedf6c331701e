"""Real ngspice: through the shared library where it can be had, and otherwise the program."""
