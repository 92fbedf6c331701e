"""The catalogue: every type of part, with what each back end needs to know of it."""
