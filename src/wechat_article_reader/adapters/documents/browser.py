"""Find the user's Chrome, Edge or Chromium, and have it print a page with a fresh profile and no network."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from ...core.domain.errors import ExportFailed
from ...core.domain.file_format import Check
from ...core.domain.messages import chain, tr
from ...core.domain.text import one_line, shortened

MAX_SECONDS = 300
_COMMANDS = ("google-chrome", "google-chrome-stable", "microsoft-edge", "chromium", "chromium-browser")
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)
_MAC = ("Google Chrome", "Microsoft Edge", "Chromium")
_SWITCHES = (
    "--headless",
    "--no-pdf-header-footer",
    "--generate-pdf-document-outline",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--do-not-de-elevate",  # with the next, so that on Windows it does not hand over to a second process and end
    "--edge-skip-compat-layer-relaunch",
    "--password-store=basic",  # with the next, so that no keychain asks for a password
    "--use-mock-keychain",
)


def find_browser() -> str | None:
    places = [
        *(Path(os.environ[name], path) for path in _WINDOWS for name in _WINDOWS_FOLDERS if name in os.environ),
        *(Path(root, f"Applications/{name}.app/Contents/MacOS/{name}").expanduser() for name in _MAC for root in "/~"),
    ]
    return next(filter(None, map(shutil.which, [*map(str, places), *_COMMANDS])), None)


def printed(browser: str, page: Path, check: Check) -> Path:
    """The PDF. It, the profile and the browser's log are put beside the page."""
    pdf, log = page.with_suffix(".pdf"), page.with_suffix(".log")
    command = [browser, *_SWITCHES, f"--user-data-dir={page.with_name('profile')}", f"--print-to-pdf={pdf}"]
    if sys.platform == "linux" and os.geteuid() == 0:  # as in a container, where it refuses to start otherwise
        command.append("--no-sandbox")
    deadline = time.monotonic() + MAX_SECONDS
    with log.open("wb") as said:
        try:
            process = subprocess.Popen(
                [*command, page.as_uri()], stdin=subprocess.DEVNULL, stdout=said, stderr=said, start_new_session=True
            )
        except OSError as error:
            raise _failure(browser, error.strerror or "") from error
    try:
        # Some versions linger after printing, so a whole file ends the wait too.
        while process.poll() is None and not _is_whole(pdf):
            check()
            if time.monotonic() > deadline:
                raise _failure(browser, tr("It had not finished after {seconds} seconds.", seconds=MAX_SECONDS))
            time.sleep(0.05)
    finally:
        _stop(process)
    if not _is_whole(pdf):
        last_words = log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
        status = tr("It ended with status {status}.", status=process.returncode)
        raise _failure(browser, chain(status, shortened(one_line(last_words), 300)))
    return pdf


def _is_whole(pdf: Path) -> bool:
    with suppress(OSError), pdf.open("rb") as file:
        file.seek(-8, os.SEEK_END)
        return b"%%EOF" in file.read()
    return False


def _stop(process: subprocess.Popen[bytes]) -> None:
    """The browser and the processes that it started. On Windows they end with it."""
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _failure(browser: str, cause: str) -> ExportFailed:
    advice = tr("Word and EPUB need no browser.")
    return ExportFailed(chain(tr("{browser} could not print the PDF.", browser=browser), cause, advice))
