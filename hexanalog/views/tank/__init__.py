"""The tank game in the terminal and in pictures."""
