"""From a machine's wiring to parts on breadboards, and from a meter's readings back to a fault."""
