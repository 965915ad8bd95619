"""From a Snapshot's markup to lines of text, pictures, code, tables and cards."""
