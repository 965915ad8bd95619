"""The image cache, and pictures for a model."""
