"""All that is known about WeChat's pages. Nothing here writes Markdown."""
