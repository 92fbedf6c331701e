"""A netlist drawn once, on a sheet, and written for KiCad and for CircuitJS."""
