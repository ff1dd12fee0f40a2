"""An editor with a stopwatch. Its own JSON work lies outside every interval that it reports."""

import json
import os
import select
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

Json = Any

PATIENCE_SECONDS = 120
INCREMENTAL_SYNC = 2
CAPABILITIES = {
    "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]}},
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True, "versionSupport": True},
        "hover": {"contentFormat": ["markdown"]},
        "completion": {"completionItem": {"snippetSupport": True}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
    },
}


class WrongAnswer(Exception):
    """A program did not do the work that was being timed."""


@dataclass
class Buffer:
    uri: str
    text: str
    version: int = 1
    changed_at: float = 0.0

    @property
    def named(self) -> Json:
        return {"textDocument": {"uri": self.uri}}

    def position(self, offset: int) -> Json:
        before = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        column = len(before.encode("utf-16-le")) // 2
        return {"line": self.text.count("\n", 0, offset), "character": column}

    def after(self, words: str) -> Json:
        """The parameters of a request with the cursor behind the first `words`."""
        return self.named | {"position": self.position(self.text.index(words) + len(words))}


class Client:
    def __init__(self, command: list[str], root: Path, environment: dict[str, str]) -> None:
        self.spawned_at = time.perf_counter()
        self._server = subprocess.Popen(
            command,
            bufsize=0,
            cwd=root,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self._server.stdin and self._server.stdout
        self._input, self._output = self._server.stdin, self._server.stdout
        os.set_blocking(self._input.fileno(), False)
        self._unsent, self._unread = bytearray(), bytearray()
        # The latest diagnostics of each URI and the pending answer, with their times of arrival.
        self.published: dict[str, tuple[Json, float]] = {}
        self._answer: tuple[Json, float] | None = None
        self._requests = 0
        folders = [{"uri": root.as_uri(), "name": root.name}]
        params = {"rootUri": root.as_uri(), "workspaceFolders": folders}
        greeting, _ = self.ask("initialize", params | {"capabilities": CAPABILITIES})
        sync = greeting["result"]["capabilities"]["textDocumentSync"]
        self._sync = sync["change"] if isinstance(sync, dict) else sync
        self.notify("initialized", {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._server:
            self._server.kill()

    def notify(self, method: str, params: Json) -> float:
        return self._send({"method": method, "params": params})

    def ask(self, method: str, params: Json) -> tuple[Json, float]:
        """The response, and the seconds that it took."""
        self._requests += 1
        self._answer = None
        sent_at = self._send({"id": self._requests, "method": method, "params": params})
        response, arrived_at = self.wait(f"the answer to {method}", lambda: self._answer)
        return response, arrived_at - sent_at

    def time(self, method: str, params: Json) -> float:
        """The seconds that a request takes. Its result must not be empty."""
        response, seconds = self.ask(method, params)
        if not response.get("result"):
            raise WrongAnswer(f"{method} gave {response}")
        return seconds

    def open(self, path: Path) -> Buffer:
        buffer = Buffer(path.as_uri(), path.read_text(encoding="utf-8"))
        item = {"uri": buffer.uri, "languageId": "markdown", "version": 1, "text": buffer.text}
        buffer.changed_at = self.notify("textDocument/didOpen", {"textDocument": item})
        return buffer

    def insert(self, buffer: Buffer, behind: str, text: str) -> None:
        offset = buffer.text.index(behind) + len(behind)
        position = buffer.position(offset)
        buffer.text = buffer.text[:offset] + text + buffer.text[offset:]
        buffer.version += 1
        change: Json = {"text": buffer.text}
        if self._sync == INCREMENTAL_SYNC:
            change = {"range": {"start": position, "end": position}, "text": text}
        document = {"uri": buffer.uri, "version": buffer.version}
        params = {"textDocument": document, "contentChanges": [change]}
        buffer.changed_at = self.notify("textDocument/didChange", params)

    def last_line_flagged(self, buffer: Buffer) -> float:
        """When a diagnostic arrived for what is now the buffer's last line."""
        line = buffer.text.count("\n") - 1

        def arrival() -> float | None:
            diagnostics, arrived_at = self.published.get(buffer.uri, ([], 0.0))
            is_flagged = any(it["range"]["start"]["line"] == line for it in diagnostics)
            return arrived_at if is_flagged and arrived_at > buffer.changed_at else None

        return float(self.wait(f"a diagnostic on line {line + 1} of {buffer.uri}", arrival))

    def keystroke(self, buffer: Buffer, behind: str) -> float:
        """Types a letter and a line break, which moves the last line and so its diagnostic."""
        self.insert(buffer, behind, f"  {chr(ord('a') + buffer.version % 26)}\n")
        return self.last_line_flagged(buffer) - buffer.changed_at

    def cpu_seconds(self) -> float:
        # The clock that `clock_getcpuclockid` gives for a process.
        return time.clock_gettime(~self._server.pid << 3 | 2)

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self._server.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def settle(self) -> None:
        """Waits until the server has been idle for longer than it ever pauses."""
        used = -1.0
        while self.cpu_seconds() - used > 0.001:
            used, until = self.cpu_seconds(), time.perf_counter() + 0.3
            while (left := until - time.perf_counter()) > 0:
                self._exchange(left)

    def wait(self, what: str, find: Callable[[], Any]) -> Any:
        deadline = time.perf_counter() + PATIENCE_SECONDS
        while not (found := find()):
            if time.perf_counter() > deadline:
                raise WrongAnswer(f"waited in vain for {what}")
            self._exchange(1.0)
        return found

    def _send(self, message: Json) -> float:
        body = json.dumps(message | {"jsonrpc": "2.0"}, ensure_ascii=False).encode()
        self._unsent += b"Content-Length: %d\r\n\r\n" % len(body) + body
        sent_at = time.perf_counter()
        self._write()
        return sent_at

    def _write(self) -> None:
        del self._unsent[: self._input.write(self._unsent) or 0]

    def _exchange(self, seconds: float) -> None:
        writers = [self._input] if self._unsent else []
        readable, writable, _ = select.select([self._output], writers, [], seconds)
        if writable:
            self._write()
        if readable:
            chunk = os.read(self._output.fileno(), 1 << 16)
            arrived_at = time.perf_counter()
            if not chunk:
                raise WrongAnswer("the server ended")
            self._unread += chunk
            while message := self._next_message():
                self._take_in(message, arrived_at)

    def _next_message(self) -> Json:
        start = self._unread.find(b"\r\n\r\n") + 4
        if start < 4:
            return None
        end = start + int(self._unread[:start].split(b"Content-Length:")[1].split()[0])
        if len(self._unread) < end:
            return None
        message = json.loads(self._unread[start:end])
        del self._unread[:end]
        return message

    def _take_in(self, message: Json, arrived_at: float) -> None:
        if "method" not in message:
            self._answer = (message, arrived_at)
        elif "id" in message:
            self._send({"id": message["id"], "result": None})
        elif message["method"] == "textDocument/publishDiagnostics":
            params = message["params"]
            self.published[params["uri"]] = (params["diagnostics"], arrived_at)
