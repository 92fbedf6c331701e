"""Wirings, circuits, their reduction and their deck text. Nothing here knows of games."""
