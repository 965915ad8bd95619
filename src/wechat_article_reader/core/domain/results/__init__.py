"""The results that the library returns, and that the CLI, the web API and MCP give as JSON."""

from .article import *
from .batch import *
from .cache import *
from .export import *
from .history import *
from .summary import *
from .sync import *
