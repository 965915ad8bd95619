"""Articles as files: the formats, their names and ownership, archives, and folders kept in sync."""
