#!/usr/bin/env python3
"""Check that a real harness, set up as docs/agents.md says, shows its model our findings.

    PYTHONPATH=fixtures/conformance try_agent.py HARNESS --bin EXECUTABLE --server SKILL-LSP

A mock model writes files. The isolation and the mocks are those of the recorders.
"""

import argparse
import json
import os
import shlex
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import record_claude
import record_opencode
from recording import isolate_with, lay_out

HERE = Path(__file__).resolve().parent
FINDING = "will not run this command"
FAULTY = "---\nname: today\ndescription: Tells the date\n---\nDate:!`date`\n"
# In a plugin, since Claude Code would ask a person before each write below `.claude`.
SKILL = "tools/skills/today/SKILL.md"
UNTOUCHED = {
    "project/tools/.claude-plugin/plugin.json": '{"name": "tools"}',
    "project/tools/commands/untouched.md": FAULTY.replace("today", "untouched"),
}


@dataclass
class Step:
    """The model writes FAULTY to `path`, or else makes the `edit` there."""

    title: str
    path: str
    findings: int
    edit: tuple[str, str] | None = None


STEPS = [
    Step("a faulty skill", SKILL, findings=1),
    Step("an edit that mends the skill", SKILL, findings=0, edit=("Date:!", "Date: !")),
    Step("the same text in other Markdown", "notes.md", findings=0),
    Step("an edit that breaks it", SKILL, findings=1, edit=("Date: !", "Today:!")),
]


def wrap(binary: str, server: Path, root: Path, setup: list[str], options: str = "") -> str:
    """A script that starts the harness with skill-lsp on its PATH."""
    lines = ["#!/bin/sh -e", f"PATH={shlex.quote(str(server.parent))}:$PATH", *setup]
    wrapper = root / "harness"
    wrapper.write_text("\n".join([*lines, f'exec {shlex.quote(binary)} {options} "$@"']))
    wrapper.chmod(0o755)
    return str(wrapper)


def through_claude(binary: str, server: Path, root: Path, port: int) -> list[str]:
    """What Claude Code tells the model after each step."""
    install = [["marketplace", "add", str(HERE.parent)], ["install", "skill-lsp@skill-lsp"]]
    setup = [shlex.join([binary, "plugin", *step]) + " </dev/null" for step in install]
    wrapper = wrap(binary, server, root, setup, "--permission-mode=acceptEdits")
    calls = []
    for step in STEPS:
        edit = step.edit and dict(zip(("old_string", "new_string"), step.edit))
        change = {"file_path": f"<root>/project/{step.path}", **(edit or {"content": FAULTY})}
        calls.append({"name": "Edit" if edit else "Write", "input": change})
    case = {"files": UNTOUCHED, "calls": calls}
    [turn] = record_claude.run_claude(wrapper, port, case, root, ["hello"])
    return [json.dumps(record_claude.new_blocks(request)) for request in turn.requests[1:]]


def through_opencode(binary: str, server: Path, root: Path, port: int, v2: bool) -> list[str]:
    """What OpenCode tells the model after each step."""
    name = "skill-lsp.js" if v2 else "opencode.json"
    place = f"project/.opencode/plugins/{name}" if v2 else f"project/{name}"
    cwd = lay_out({"files": {**UNTOUCHED, place: (HERE / "opencode" / name).read_text()}}, root)
    mock, told = record_opencode.MockModel, []
    wrapper = wrap(binary, server, root, setup=[])
    with record_opencode.serve(wrapper, v2, root / "home", cwd, port) as opencode:
        for step in STEPS:
            edit = step.edit and dict(zip(("oldString", "newString"), step.edit))
            change = {"path" if v2 else "filePath": step.path, **(edit or {"content": FAULTY})}
            tool = "edit" if edit else "write"
            mock.next_call.append({"name": tool, "arguments": json.dumps(change)})
            record_opencode.turn(opencode, cwd, {"name": "", "via": "plain"})
            told.append("\n".join(record_opencode.texts("tool", mock.requests[-1])))
    return told


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness", choices=["claude-code", "opencode", "opencode-v2"])
    parser.add_argument("--bin", required=True, type=os.path.abspath)
    parser.add_argument("--server", required=True, type=lambda path: Path(path).absolute())
    args = parser.parse_args()
    is_claude = args.harness == "claude-code"
    port = isolate_with(record_claude.MockModel if is_claude else record_opencode.MockModel)
    with tempfile.TemporaryDirectory(prefix="agent") as root:
        if is_claude:
            told = through_claude(args.bin, args.server, Path(root), port)
        else:
            v2 = args.harness == "opencode-v2"
            told = through_opencode(args.bin, args.server, Path(root), port, v2)
    for step, text in zip(STEPS, told, strict=True):
        if text.count(FINDING) != step.findings:
            sys.exit(f"{args.harness}: expected {step.findings} after {step.title}, in:\n{text}")
    print(f"{args.harness} tells its model of the faults that it writes, and of no others.")


if __name__ == "__main__":
    main()
