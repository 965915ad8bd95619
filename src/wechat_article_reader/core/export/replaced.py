"""Keep a copy of a file that holds the user's work, before it is replaced."""

import hashlib
from pathlib import Path

from ..ports import Files

HOME = ".wechat-article-reader"
"""The hidden folder in which a folder of notes has its state file and these copies."""
STATE_FILE = f"{HOME}/sync.json"


def copy_name(path: Path, data: bytes) -> str:
    """Return the copy's path below the folder. The hash keeps versions apart, and the suffix keeps it no note."""
    return f"{HOME}/replaced/{path.name[:60]}.{hashlib.sha256(data).hexdigest()[:8]}.bak"


def keep_copy(files: Files, path: Path, data: bytes) -> Path:
    """Save the file's `data` in the synced folder that holds it, or else beside it, and return the copy's path."""
    root = next((folder for folder in path.parents if files.head(folder / STATE_FILE, 1)), path.parent)
    files.write(copy := root / copy_name(path, data), data)
    return copy
