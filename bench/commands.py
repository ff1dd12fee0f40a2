"""The command line, from spawn to exit."""

from collections.abc import Iterator

from .setting import Setting
from .tables import milliseconds, table
from .workspaces import Author, write

READ_ALL = ["sh", "-c", "find . -name '*.md' -type f -exec cat {} + >/dev/null"]


def run(setting: Setting) -> Iterator[str]:
    root, author = setting.scratch / "project", Author(setting.seed)
    subject = author.subject(root, 60)
    author.crowd(root, 999)
    originals = {path: path.read_text(encoding="utf-8") for path in root.rglob("*.md")}
    ours, file = setting.executable, str(subject.relative_to(root))

    def restore() -> None:
        for path, text in originals.items():
            if path.read_text(encoding="utf-8") != text:
                write(path, text)

    def row(label: str, command: list[str], expected: str) -> list[str]:
        seconds = []
        for _ in setting.rounds(15):
            seconds.append(setting.time(command, root, expected))
            restore()
        return [label, milliseconds(seconds)]

    jobs = [
        ("`check`", ["check"], "glued-injection"),
        ("`check --format sarif`", ["check", "--format", "sarif"], "glued-injection"),
        ("`check --fix --unsafe-fixes`", ["check", "--fix", "--unsafe-fixes"], "ixed"),
        ("`check FILE`", ["check", file], "glued-injection"),
        ("`render FILE`", ["render", file, "--format", "json"], "outcome"),
        ("`port FILE --to codex`", ["port", file, "--to", "codex"], "subject-60"),
        ("`list`", ["list"], "subject-60"),
        ("`audit`", ["audit"], "git log"),
    ]
    yield table(
        ["1,000 files; FILE has 60 KB", "ms"],
        [
            row("floor: `--version`", [*ours, "--version"], "skill-lsp"),
            row("floor: `find` and `cat` the files", READ_ALL, ""),
            *(row(label, [*ours, *words], expected) for label, words, expected in jobs),
        ],
    )
    if tree := setting.tree:
        yield table(
            ["the given tree", "ms"],
            (
                [label, milliseconds(setting.time(command, tree) for _ in setting.rounds(7))]
                for label, command in [
                    ("floor: `find` and `cat` the files", READ_ALL),
                    ("`check`", [*ours, "check"]),
                    ("`check --diff --unsafe-fixes`", [*ours, "check", "--diff", "--unsafe-fixes"]),
                    ("`audit`", [*ours, "audit"]),
                ]
            ),
        )
