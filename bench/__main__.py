"""Times skill-lsp on generated workspaces and prints Markdown tables. Linux only.

Every timed answer is checked, and a wrong one ends the run. See docs/benchmarks.md.
"""

import argparse
import os
import shlex
import sys
import tempfile
import time
from pathlib import Path

from . import commands, requests, scale, stress
from .client import WrongAnswer
from .setting import Contender, Setting

SUITES = {
    "scale": scale.run,
    "requests": requests.run,
    "commands": commands.run,
    "stress": stress.run,
}


def command_line(text: str) -> list[str]:
    program, *rest = shlex.split(text)
    # Programs start in a generated workspace.
    return [os.path.abspath(program) if "/" in program else program, *rest]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
    add("--bin", type=command_line, default="target/release/skill-lsp", help="our executable")
    add("--peer-server", type=command_line, metavar="COMMAND", help="another language server")
    add("--peer-check", type=command_line, metavar="COMMAND", help="its checker, given a folder")
    add("--files", type=int, nargs="+", default=[10, 1000, 10_000], help="the sizes for `scale`")
    add("--tree", type=Path, help="a tree of real files, for `commands` to time too")
    add("--effort", type=float, default=1.0, help="multiplies the number of samples")
    add("--seed", type=int, default=1, help="picks the generated text")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if bool(arguments.peer_server) != bool(arguments.peer_check):
        parser.error("--peer-server and --peer-check go together")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    ours = Contender("skill-lsp", [*arguments.bin, "server"], [*arguments.bin, "check"])
    peer = None
    if arguments.peer_server:
        name = Path(arguments.peer_check[0]).name
        peer = Contender(name, arguments.peer_server, arguments.peer_check)
    started, load = time.monotonic(), os.getloadavg()[0]
    for suite in arguments.suites or SUITES:
        with tempfile.TemporaryDirectory(prefix="skill-lsp-bench-") as scratch:
            setting = Setting(
                executable=arguments.bin,
                ours=ours,
                peer=peer,
                scratch=Path(scratch).resolve(),
                sizes=arguments.files,
                tree=arguments.tree and arguments.tree.resolve(),
                effort=arguments.effort,
                seed=arguments.seed,
            )
            try:
                for table in SUITES[suite](setting):
                    print(table, end="\n\n", flush=True)
            except (WrongAnswer, OSError) as error:
                print(f"error in {suite}: {error}", file=sys.stderr)
                return 1
    cores, seconds = len(os.sched_getaffinity(0)), time.monotonic() - started
    print(f"Seed {arguments.seed}, {cores} cores, load {load:.1f} at the start, {seconds:.0f} s.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
