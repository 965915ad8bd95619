"""The commands. Each parses its arguments, calls Reader and prints."""
