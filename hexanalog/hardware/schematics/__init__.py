"""A kit with switches in place of jumpers, drawn once and written for KiCad and for CircuitJS."""
