"""From a source to the cache: the pipeline, identity and revisions, batches and albums."""
