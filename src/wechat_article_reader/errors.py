"""The public name of `core.domain.errors`."""

from .core.domain.errors import *
