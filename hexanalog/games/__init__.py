"""Boards, rules and immutable positions. Nothing here knows of circuits."""
