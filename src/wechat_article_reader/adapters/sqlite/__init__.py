"""The cache: one SQLite file."""
