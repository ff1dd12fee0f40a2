#!/usr/bin/env python3
"""Fill fuzz/corpus with the texts of the recorded cases, each in the form that its target takes."""

import json
import re
from collections.abc import Iterator
from hashlib import sha1
from pathlib import Path

HERE = Path(__file__).resolve().parent
LONGEST = 600


def seeds(path: str, text: str, arguments: str) -> Iterator[tuple[str, str]]:
    if re.search(r"opencode\.jsonc?$", path):
        yield "json", text
    elif parts := re.fullmatch(r"---\r?\n(.*?)\n---\r?\n(.*)", text, flags=re.S):
        yaml, body = parts.groups()
        yield "frontmatter", yaml
        yield "template", f"{arguments}\n{body}"
        tools = "".join(re.findall(r"^allowed-tools: (.*)", yaml, flags=re.M))
        for command in re.findall(r"!`([^`]+)`", body):
            yield "shell", f"{tools}\n{command}"


def main() -> None:
    for file in (HERE.parent / "fixtures").rglob("*.jsonl"):
        for case in map(json.loads, file.read_bytes().splitlines()):
            arguments = case.get("invoke", {}).get("args", "")
            for path, text in case.get("files", {}).items():
                for target, seed in seeds(path, text, arguments):
                    data = seed.encode(errors="replace")[:LONGEST]
                    folder = HERE / "corpus" / target
                    folder.mkdir(parents=True, exist_ok=True)
                    (folder / sha1(data).hexdigest()).write_bytes(data)


if __name__ == "__main__":
    main()
