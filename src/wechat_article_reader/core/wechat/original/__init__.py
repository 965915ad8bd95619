"""The `original` look: a body as its author laid it out, with only what an allow-list names."""
