"""From a page's bytes to a Snapshot, or to the reason why it has none."""
