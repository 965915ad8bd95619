"""The public name of `core.domain.results`."""

from .core.domain.results import *
