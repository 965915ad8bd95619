"""Summaries: the service, the prompt and the evidence."""
