"""A machine's file: JSON that a person can edit."""
