"""Extreme files, a branch switch, and trees that are mostly none of our business."""

import time
from collections.abc import Iterator
from pathlib import Path

from .client import Client
from .setting import Setting
from .tables import figure, milliseconds, table
from .workspaces import GLUED, IN_BODY, Author, clutter, header, skill_path, write


def all_flagged(client: Client, paths: list[Path], since: float) -> float:
    """The seconds from `since` until each of these files has had a new glued injection reported."""
    arrivals = []
    for uri in map(Path.as_uri, paths):

        def arrival(uri: str = uri) -> float | None:
            diagnostics, arrived_at = client.published.get(uri, ([], 0.0))
            is_flagged = any(it["code"] == "glued-injection" for it in diagnostics)
            return arrived_at if is_flagged and arrived_at > since else None

        arrivals.append(float(client.wait(f"the diagnostics of {uri}", arrival)))
    return max(arrivals) - since


def extreme_files(setting: Setting) -> str:
    rows: list[list[str]] = []
    for label, line in [
        ("1,000 different injections", "Part {0}: !`git log --oneline -3 -- part-{0}`\n"),
        ("1,000 refused injections", "Part {0}: !`make part-{0}`\n"),
        ("1,000 dead links", "See [part {0}](references/part-{0}.md).\n"),
    ]:
        root = setting.scratch / f"extreme-{len(rows)}"
        lines = "".join(map(line.format, range(1000)))
        path = write(skill_path(root, "extreme"), header("extreme") + IN_BODY + lines + GLUED)
        with setting.serve(root) as client:
            buffer = client.open(path)
            opening = client.last_line_flagged(buffer) - buffer.changed_at
            client.settle()
            typing = [client.keystroke(buffer, IN_BODY) for _ in setting.rounds(50)]
        check = [setting.time(setting.ours.check, root, "extreme") for _ in setting.rounds(7)]
        rows.append([label, *map(milliseconds, ([opening], typing, check))])
    return table(["one file with", "opening, ms", "keystroke, ms", "`check`, ms"], rows)


def branch_switch(setting: Setting) -> str:
    root, author = setting.scratch / "switching", Author(setting.seed)
    subject = author.subject(root, 5)
    paths = [skill_path(root, f"skill-{index}") for index in range(1000)]
    for path in paths:
        write(path, header(path.parent.name) + author.body(4000, faults=False))

    def git(*words: str) -> float:
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.org"]
        return setting.time(["git", *identity, *words], root)

    git("init", "--initial-branch", "sound")
    git("add", ".")
    git("commit", "--message", "Sound")
    git("switch", "--create", "faulty")
    for path in paths:
        write(path, header(path.parent.name, "effort: low\n") + author.body(4000, False) + GLUED)
    git("commit", "--all", "--message", "Faulty")
    floor, switch, typing = [], [], []
    with setting.serve(root) as client:
        buffer = client.open(subject)
        for _ in setting.rounds(5):
            git("switch", "sound")
            for _ in range(40):
                typing.append(client.keystroke(buffer, IN_BODY))
                time.sleep(0.002)
            client.settle()
            started = time.perf_counter()
            floor.append(git("switch", "faulty"))
            switch.append(all_flagged(client, paths, started))
            client.settle()
    return table(
        ["a branch switch that changes 1,000 skills", "ms"],
        [
            ["floor: `git switch` itself", milliseconds(floor)],
            ["from its start to the last file's diagnostics", milliseconds(switch)],
            ["a keystroke while the server catches up", milliseconds(typing)],
            ["the same, p99", milliseconds(typing, 99)],
        ],
    )


def large_tree(setting: Setting, root: Path, projects: list[Path]) -> dict[str, str]:
    author = Author(setting.seed)
    subjects = [author.subject(project, 5) for project in projects]
    for project in projects:
        author.crowd(project, 9)
    first, whole, typing, memory = [], [], [], []
    for _ in setting.rounds(5):
        with setting.serve(root) as client:
            buffer = client.open(subjects[0])
            first.append(client.last_line_flagged(buffer) - client.spawned_at)
            typing += [client.keystroke(buffer, IN_BODY) for _ in range(40)]
            whole.append(all_flagged(client, subjects, client.spawned_at))
            client.settle()
            memory.append(client.peak_megabytes())

    def timed(command: list[str], expected: str = "") -> str:
        return milliseconds(setting.time(command, root, expected) for _ in setting.rounds(5))

    return {
        "spawn to first diagnostics, ms": milliseconds(first),
        "a keystroke just after, ms": milliseconds(typing),
        "spawn to every project's diagnostics, ms": milliseconds(whole),
        "peak memory, MB": figure(max(memory)),
        "`check`, ms": timed(setting.ours.check, "subject-5"),
        "floor: `find` over the whole tree, ms": timed(["find", ".", "-name", "SKILL.md"]),
    }


def large_trees(setting: Setting) -> str:
    home = setting.home
    monorepo = home / "code/monorepo"
    (monorepo / ".git").mkdir(parents=True)
    clutter(monorepo / "packages", 200_000)
    clutter(monorepo / "node_modules", 50_000)
    packages = [monorepo / f"packages/part-{index}" for index in range(19)]
    in_monorepo = large_tree(setting, monorepo, [monorepo, *packages])
    clutter(home / ".cache", 30_000)
    clutter(home / "Documents", 20_000)
    in_home = large_tree(setting, home, [home, *(home / f"code/app-{it}" for it in range(10))])
    return table(
        ["the workspace is", "a monorepo", "the home folder"],
        ([metric, in_monorepo[metric], in_home[metric]] for metric in in_monorepo),
    )


def run(setting: Setting) -> Iterator[str]:
    yield extreme_files(setting)
    yield branch_switch(setting)
    yield large_trees(setting)
