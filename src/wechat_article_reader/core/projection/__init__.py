"""From a document to Markdown blocks, outline, pages and export text. Nothing here parses HTML."""
