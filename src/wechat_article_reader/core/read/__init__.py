"""Open cached articles, page through them, find words in them and compare their revisions."""
