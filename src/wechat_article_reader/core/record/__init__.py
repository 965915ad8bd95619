"""The record: one ZIP with an article's history, which others can open and check."""
