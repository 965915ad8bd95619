"""Articles as HTML, for the web page and for the formats that are made of it."""
