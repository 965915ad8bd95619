"""Command a running browser by the DevTools protocol, over two pipes. Unlike a port, no other program can use them."""

import json
import os
import subprocess
import sys
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from ...core.domain.file_format import Check

POLL_SECONDS = 0.05
_CHUNK_BYTES = 2**20
_PRINTING = {
    "preferCSSPageSize": True,
    "printBackground": True,
    "generateTaggedPDF": True,
    "generateDocumentOutline": True,
    "transferMode": "ReturnAsStream",
}


class DevToolsError(Exception):
    """The browser refused a command, or has ended."""


class DevTools:
    def __init__(self, command: list[str], log: IO[bytes]) -> None:
        """Start the browser, without waiting for it."""
        (its_input, commands), (answers, its_output) = os.pipe(), os.pipe()
        self._commands, self._numbers = os.fdopen(commands, "wb", buffering=0), count(1)
        self._messages: SimpleQueue[dict[str, Any]] = SimpleQueue()
        self._loaded = ""
        """The id of the last page that finished loading."""
        Thread(target=self._listen, args=[answers], daemon=True).start()
        try:
            self.process = _started([*command, "--remote-debugging-pipe"], its_input, its_output, log)
        except OSError:
            self.close()
            raise
        finally:
            os.close(its_input)
            os.close(its_output)

    def close(self) -> None:
        self._commands.close()

    def call(self, check: Check, method: str, tab: str | None = None, /, **parameters: object) -> Any:
        message = {"id": (number := next(self._numbers)), "method": method, "params": parameters}
        with suppress(OSError):  # it has ended, which the wait reports
            self._commands.write(json.dumps(message | ({"sessionId": tab} if tab else {})).encode() + b"\0")
        return self._wait(check, lambda answer: answer.get("id") == number)["result"]

    def print(self, page: Path, pdf: Path, check: Check) -> None:
        """Print in a new tab, so that nothing of the page before it can change the PDF."""
        target = self.call(check, "Target.createTarget", url="about:blank")["targetId"]
        tab = self.call(check, "Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        self.call(check, "Page.enable", tab)
        self.call(check, "Page.setLifecycleEventsEnabled", tab, enabled=True)
        opened = self.call(check, "Page.navigate", tab, url=page.as_uri())
        if "errorText" in opened:
            raise DevToolsError(opened["errorText"])
        if self._loaded != opened["loaderId"]:
            self._wait(check, lambda _: self._loaded == opened["loaderId"])
        stream, piece = self.call(check, "Page.printToPDF", tab, **_PRINTING)["stream"], {"eof": False}
        with pdf.open("wb") as file:
            while not piece["eof"]:
                piece = self.call(check, "IO.read", tab, handle=stream, size=_CHUNK_BYTES)
                file.write(b64decode(str(piece["data"])))
        self.call(check, "Target.closeTarget", targetId=target)

    def _wait(self, check: Check, is_wanted: Callable[[dict[str, Any]], bool]) -> dict[str, Any]:
        while True:
            check()
            with suppress(Empty):
                message = self._messages.get(timeout=POLL_SECONDS)
                if "error" in message or message.get("method") == "Inspector.targetCrashed":
                    raise DevToolsError(message["error"]["message"] if "error" in message else message["method"])
                if message.get("params", {}).get("name") == "load":
                    self._loaded = message["params"]["loaderId"]
                if is_wanted(message):
                    return message

    def _listen(self, answers: int) -> None:
        """Queue the browser's messages, each of which ends in a zero byte."""
        with os.fdopen(answers, "rb", buffering=0) as pipe:
            rest = b""
            while data := pipe.read(_CHUNK_BYTES):
                *whole, rest = (rest + data).split(b"\0")
                for message in whole:
                    self._messages.put(json.loads(message))
        self._messages.put({"error": {"message": ""}})


def _started(command: list[str], reads: int, writes: int, log: IO[bytes]) -> subprocess.Popen[bytes]:
    """Start the browser with the pipes as descriptors 3 and 4, or on Windows as two handles that a switch names."""
    if sys.platform == "win32":
        import msvcrt

        handles = [msvcrt.get_osfhandle(each) for each in (reads, writes)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        return subprocess.Popen(
            [*command, f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
        )
    else:  # noqa: RET505 (mypy knows the platform only in a branch)
        shell = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"]
        return subprocess.Popen([*shell, *command], stdin=reads, stdout=writes, stderr=log, start_new_session=True)
