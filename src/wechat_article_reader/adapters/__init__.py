"""The real outside things, each behind a port of the core."""
