"""Keep a folder of notes current, while the folder stays the user's."""
