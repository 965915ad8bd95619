"""What the package does when it is given no arguments: it starts the web page, and on Windows leaves no window open."""

import os
import subprocess
import sys
from contextlib import suppress

from ..core.domain.messages import LANGUAGE, tr
from ..places import documents_folder
from . import main
from .language import chosen_language
from .output import notice, prepare_streams

_SECONDS_TO_FAIL = 3
"""How long the window stays after the page has its address, in case the server then fails to start."""


def start_page() -> None:
    os.chdir(documents_folder())  # nothing may be saved in the package's folder, which an upgrade replaces
    if _has_own_window():
        sys.exit(start_in_background([sys.executable, "web"]))
    sys.argv.append("web")
    main()


def start_in_background(command: list[str]) -> int:
    """Start the page with no window, and return once it serves. If it fails, show why until the user presses Enter."""
    prepare_streams()
    LANGUAGE.set(chosen_language(None))
    notice(tr("Starting the web page. This window closes by itself."))
    page = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert page.stderr
    said = ""
    while "http://127.0.0.1:" not in said and (line := page.stderr.readline()):
        said += line
    with suppress(subprocess.TimeoutExpired):
        page.wait(_SECONDS_TO_FAIL)
    if not page.returncode:
        return 0
    notice(said + page.stderr.read())
    notice(tr("The web page is not running. Press Enter to close this window."))
    sys.stdin.readline()
    return page.returncode


def _has_own_window() -> bool:
    """Return whether Windows opened a console for this process alone, as it does for a double click."""
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.windll.kernel32.GetConsoleProcessList((ctypes.c_ulong * 2)(), 2) == 1)
    return False
