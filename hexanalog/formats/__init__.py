"""Text and files that describe games and positions."""
