"""Markdown as sanitised HTML, for the web page and the HTML export."""
