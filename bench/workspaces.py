"""Seeded skills and commands, and the trees that hold them."""

import math
import os
import random
from pathlib import Path

SKILLS = ".claude/skills"
# Where the benchmark types, and the fault on the last line of each file that it types in.
IN_BODY = "## Scratch notes\n\n"
IN_DESCRIPTION = "description: >-\n"
GLUED = "Label the result COMMIT=!`git rev-parse HEAD` at the top.\n"

ACTIONS = "audit chart describe estimate group profile rank sample tally translate".split()
THINGS = "album booking channel dataset export invoice locale playlist route survey".split()
SENTENCES = (
    "First {action} each {thing} that changed since the last run.",
    "A {thing} without an owner goes to the end of the list, and stays there.",
    "Use `{thing}.{action}()` and not the older helper, which **drops empty rows**.",
    "If two sources disagree, quote both → the reader decides.",
    "The [style guide](https://example.org/{thing}/style) says how to _{action}_ them.",
    "Café menus and 予約 lists count as one {thing} each 🙂.",
    "Look in src/{thing}/index.ts and tests/{thing}.spec.ts before you {action} anything.",
    "Keep the answer short enough to read on a phone.",
)
BLOCKS = (
    "## How to {action} a {thing}",
    "### When the {thing} is missing",
    "1. Open the {thing}.\n2. Then {action} it.\n   - one line for each row\n3. Say what is left.",
    "```sh\nfind data/{thing} -name '*.csv' | sort | head -n 20\n```",
    "```ts\nexport const {action} = (rows: Row[]) => rows.filter((row) => row.{thing});\n```",
    "| Field | Meaning |\n| --- | --- |\n| `{thing}_id` | its key |\n| `state` | open or shut |",
    "> Never {action} a {thing} twice in one run.",
)
TEMPLATES = (
    "The user asked for: $ARGUMENTS",
    "Start from $topic and stop after $limit rows.",
    "Recent history: !`git log --oneline -5 -- data/{thing}`",
    "```!\ngit status --porcelain\nls data\n```",
)
FAULTS = (
    "```sh\nwc -l data/*.csv | awk '$1 > 100'\n```",
    "Open tasks: !`grep -r TODO data/{thing}`",
    "Each {thing} is billed at $3 a seat.",
    "Read [the details](references/{thing}-details.md) first.",
)


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def skill_path(root: Path, name: str) -> Path:
    return root / SKILLS / name / "SKILL.md"


def header(name: str, more: str = "") -> str:
    return (
        f"---\nname: {name}\n{IN_DESCRIPTION}  Looks into {name}. Use when the user names it.\n"
        'arguments: [topic, limit]\nargument-hint: "[topic] [limit]"\nmodel: haiku\n'
        f"allowed-tools: Read Glob Bash(git log *) Bash(git status *)\n{more}---\n\n"
    )


class Author:
    """Writes the same files for the same seed."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def _pick(self, forms: tuple[str, ...]) -> str:
        choose = self._random.choice
        return choose(forms).format(action=choose(ACTIONS), thing=choose(THINGS))

    def body(self, size: int, faults: bool, templates: tuple[str, ...] = TEMPLATES) -> str:
        blocks = [self._pick(FAULTS)] if faults else []
        weights = (55, 39, 5, 1 if faults else 0)
        while size > 0:
            (forms,) = self._random.choices((SENTENCES, BLOCKS, templates, FAULTS), weights)
            count = self._random.randint(1, 6) if forms is SENTENCES else 1
            blocks.append(" ".join(self._pick(forms) for _ in range(count)))
            size -= len(blocks[-1].encode()) + 2
        return "\n\n".join(blocks) + "\n\n"

    def subject(self, root: Path, kilobytes: int, opening: str = "") -> Path:
        """A skill to type in, with faults throughout."""
        name = f"subject-{kilobytes}"
        first, second = (self.body(kilobytes * 500 - 250, faults=True) for _ in range(2))
        text = header(name) + opening + first + IN_BODY + second + GLUED
        return write(skill_path(root, name), text)

    def crowd(self, root: Path, count: int) -> None:
        """Of every 20 files, 14 are skills, 5 are commands and one is OpenCode's command."""
        for index in range(count):
            name = f"{self._pick(('{action}-{thing}',))}-{index}"
            size = min(60_000, int(self._random.lognormvariate(math.log(4000), 0.8)))
            faults = self._random.random() < 0.1
            if index % 20 == 19:
                head = f"---\ndescription: Looks into {name}\n---\n\n"
                body = self.body(size, faults, TEMPLATES[::2])
                write(root / ".opencode/commands" / f"{name}.md", head + body)
            else:
                command = root / ".claude/commands" / f"{name}.md"
                path = skill_path(root, name) if index % 20 < 14 else command
                write(path, header(name) + self.body(size, faults))


def clutter(root: Path, count: int) -> None:
    """Empty files that are none of our business, 20 to a folder and three levels down."""
    for index in range(count // 20):
        folder = root / f"part-{index // 100}" / f"module-{index // 10 % 10}" / f"src-{index % 10}"
        folder.mkdir(parents=True)
        for name in ("README.md", *(f"file-{number}.ts" for number in range(19))):
            os.close(os.open(f"{folder}/{name}", os.O_CREAT))
