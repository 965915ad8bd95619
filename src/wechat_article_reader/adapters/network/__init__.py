"""All that leaves this machine: article and image requests, and summary calls."""

import sys

# `import httpx` also loads httpx's own command line, with click, rich and pygments, which triples its cost.
# None makes that one import fail, and httpx goes on as it does where those packages are not installed.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
