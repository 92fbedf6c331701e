"""An analog commander for the tank game, of our own design."""
