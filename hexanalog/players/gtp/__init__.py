"""Both ends of GTP: an outside engine as a player, and our machine as an engine."""
