"""From lines to headings and captions."""
