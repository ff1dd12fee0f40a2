"""What every suite is given, and how it starts programs."""

import subprocess
import time
from dataclasses import dataclass
from os import environ
from pathlib import Path

from .client import Client, WrongAnswer


@dataclass(frozen=True)
class Contender:
    name: str
    server: list[str]
    check: list[str]


@dataclass(frozen=True)
class Setting:
    executable: list[str]
    ours: Contender
    peer: Contender | None
    scratch: Path
    sizes: list[int]
    tree: Path | None
    effort: float
    seed: int

    @property
    def home(self) -> Path:
        """An empty home folder, so that the user's own skills play no part."""
        home = self.scratch / "home"
        home.mkdir(exist_ok=True)
        return home

    @property
    def environment(self) -> dict[str, str]:
        return {"PATH": environ["PATH"], "HOME": str(self.home), "LANG": "C.UTF-8"}

    def rounds(self, usual: int) -> range:
        return range(max(1, round(usual * self.effort)))

    def serve(self, root: Path, contender: Contender | None = None) -> Client:
        return Client((contender or self.ours).server, root, self.environment)

    def time(self, command: list[str], root: Path, expected: str = "") -> float:
        """The seconds that a command takes. It must exit with 0 or 1 and print `expected`."""
        environment, started = self.environment, time.perf_counter()
        done = subprocess.run(
            command,
            cwd=root,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        seconds = time.perf_counter() - started
        if done.returncode not in (0, 1) or expected.encode() not in done.stdout:
            ending = done.stdout[-300:].decode(errors="replace")
            raise WrongAnswer(f"{command[:4]} gave {done.returncode} or no {expected!r}: {ending}")
        return seconds
