"""Gamow's tank game. It has hidden information and chance, so it is no `Game`."""
