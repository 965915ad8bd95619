"""Find the user's Chrome, Edge or Chromium, and have it print pages with a fresh profile and no network."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from ...core.domain.errors import BrowserNotFound, ExportFailed
from ...core.domain.file_format import Check
from ...core.domain.messages import chain, tr
from ...core.domain.text import one_line, shortened
from .devtools import POLL_SECONDS, DevTools, DevToolsError

MAX_SECONDS = 300
_START_SECONDS, _END_SECONDS = 30, 1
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
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    # Each would start a process for a window that nobody sees, which takes a fifth of the time.
    "--disable-features=SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,"
    "PreloadTopChromeWebUI",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--do-not-de-elevate",  # with the next, so that on Windows it does not hand over to a second process and end
    "--edge-skip-compat-layer-relaunch",
    "--password-store=basic",  # with the next, so that no keychain asks for a password
    "--use-mock-keychain",
)
_PRINT_SWITCHES = ("--no-pdf-header-footer", "--generate-pdf-document-outline")


def find_browser() -> str | None:
    places = [
        *(Path(os.environ[name], path) for path in _WINDOWS for name in _WINDOWS_FOLDERS if name in os.environ),
        *(Path(root, f"Applications/{name}.app/Contents/MacOS/{name}").expanduser() for name in _MAC for root in "/~"),
    ]
    return next(filter(None, map(shutil.which, [*map(str, places), *_COMMANDS])), None)


class Browser:
    """One browser for all the pages of a run. Its profile and log are in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._program, self._folder, self._log = find_browser(), folder, folder / "browser.log"
        self._tools: DevTools | None = None
        self._takes_commands = True
        with suppress(OSError, BrowserNotFound):  # printing reports them
            self._start()

    def close(self) -> None:
        if tools := self._tools:
            self._tools = None
            tools.close()  # it then ends by itself, and removes its own temporary files
            try:
                with suppress(subprocess.TimeoutExpired):
                    tools.process.wait(_END_SECONDS)
            finally:
                _stop(tools.process)

    def print(self, page: Path, pdf: Path, check: Check) -> None:
        deadline = time.monotonic() + MAX_SECONDS

        def in_time() -> None:
            check()
            if time.monotonic() > deadline:
                raise self._failure(tr("It had not finished after {seconds} seconds.", seconds=MAX_SECONDS))

        try:
            if tools := self._ready(check):
                tools.print(page, pdf, in_time)
            else:
                self._print_alone(page, pdf, in_time)
        except BaseException as error:
            self.close()  # the next page gets a new one
            if isinstance(error, DevToolsError | OSError):
                raise self._failure(getattr(error, "strerror", "") or str(error) or self._last_log_line()) from error
            raise

    def _start(self) -> DevTools:
        with self._log.open("wb") as log:
            self._tools = DevTools(self._command(), log)
        return self._tools

    def _ready(self, check: Check) -> DevTools | None:
        """Return the running browser, or None if it takes no commands, which a company's policy can forbid."""
        deadline = time.monotonic() + _START_SECONDS

        def in_time() -> None:
            check()
            if time.monotonic() > deadline:
                raise DevToolsError

        if self._takes_commands:
            try:
                (self._tools or self._start()).call(in_time, "Browser.getVersion")
            except DevToolsError:
                self._takes_commands = False
                self.close()
        return self._tools

    def _print_alone(self, page: Path, pdf: Path, check: Check) -> None:
        """Start a browser that prints this one page."""
        command = [*self._command(), *_PRINT_SWITCHES, f"--print-to-pdf={pdf}", page.as_uri()]
        pdf.unlink(missing_ok=True)
        with self._log.open("wb") as log:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        try:
            # Some versions linger after printing, so a whole file ends the wait too.
            while process.poll() is None and not _is_whole(pdf):
                check()
                time.sleep(POLL_SECONDS)
        finally:
            _stop(process)
        if not _is_whole(pdf):
            status = tr("It ended with status {status}.", status=process.returncode)
            raise self._failure(chain(status, self._last_log_line()))

    def _command(self) -> list[str]:
        if self._program is None:
            raise BrowserNotFound(
                tr("A PDF needs Chrome, Edge or Chromium, and none was found. Install one, or choose Word or EPUB.")
            )
        # As root, as in a container, it refuses to start with its sandbox.
        as_root = ["--no-sandbox"] if sys.platform == "linux" and os.geteuid() == 0 else []
        return [self._program, *_SWITCHES, *as_root, f"--user-data-dir={mkdtemp(dir=self._folder)}"]

    def _last_log_line(self) -> str:
        said = self._log.read_text(encoding="utf-8", errors="replace")
        return shortened(one_line(said.strip().rpartition("\n")[2]), 300)

    def _failure(self, cause: str) -> ExportFailed:
        advice = tr("Word and EPUB need no browser.")
        return ExportFailed(chain(tr("{browser} could not print the PDF.", browser=self._program), cause, advice))


def _is_whole(pdf: Path) -> bool:
    with suppress(OSError), pdf.open("rb") as file:
        file.seek(-8, os.SEEK_END)
        return b"%%EOF" in file.read()
    return False


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Kill the browser and the processes that it started. On Windows they end with it."""
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
