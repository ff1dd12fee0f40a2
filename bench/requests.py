"""Every request, on a skill of 60 KB among 1,000 files."""

from collections.abc import Iterator

from .client import Buffer, Json
from .setting import Setting
from .tables import milliseconds, table
from .workspaces import GLUED, IN_BODY, Author, header, skill_path, write

OPENING = "Run /companion on $topic, after !`git status --porcelain` is clean.\n\n"


def requests(buffer: Buffer) -> Iterator[tuple[str, str, Json]]:
    """Each as its method, what sets it apart from others of that method, and its parameters."""
    named, after = buffer.named, buffer.after
    everything = {"start": buffer.position(0), "end": buffer.position(len(buffer.text))}
    fault = after(GLUED[: GLUED.index("!") + 1])["position"]
    at_fault = named | {"range": {"start": fault, "end": fault}, "context": {"diagnostics": []}}
    key, argument, skill = after("\nmod"), after("on $top"), after("Run /comp")
    uses = {"context": {"includeDeclaration": True}}
    renamed = {"newName": "renamed"}
    for method, case, params in [
        ("diagnostic", "", named),
        ("hover", "a key", key),
        ("hover", "an argument", argument),
        ("hover", "an injection", after("after !`git")),
        ("hover", "a skill", skill),
        ("completion", "a value", after("\nmodel: ")),
        ("completion", "after `$`", after("on $")),
        ("completion", "after `/`", after("Run /")),
        ("codeAction", "", at_fault),
        ("codeLens", "", named),
        ("definition", "a skill", skill),
        ("references", "an argument", argument | uses),
        ("references", "a skill", skill | uses),
        ("documentHighlight", "", argument),
        ("documentLink", "", named),
        ("documentSymbol", "", named),
        ("inlayHint", "the whole file", named | {"range": everything}),
        ("semanticTokens/full", "", named),
        ("prepareRename", "", skill),
        ("rename", "an argument", argument | renamed),
        ("rename", "a skill", skill | renamed),
    ]:
        yield f"textDocument/{method}", case, params
    yield "workspace/symbol", "", {"query": "companion"}
    yield "skill-lsp/render", "", named | {"arguments": "albums 10"}
    yield "skill-lsp/preview", "", named
    yield "skill-lsp/project", "", named


def run(setting: Setting) -> Iterator[str]:
    root, author = setting.scratch / "project", Author(setting.seed)
    subject = author.subject(root, 60, OPENING)
    write(skill_path(root, "companion"), header("companion") + "Sum up $topic in $limit lines.\n")
    author.crowd(root, 998)
    samples: dict[str, list[float]] = {}
    with setting.serve(root) as client:
        buffer = client.open(subject)
        client.settle()
        samples["floor: an unknown method"] = [
            client.ask("unknown", {})[1] for _ in setting.rounds(100)
        ]
        for _ in setting.rounds(100):
            for index in range(len(list(requests(buffer)))):
                # No answer can come from work on an earlier version.
                client.keystroke(buffer, IN_BODY)
                method, case, params = list(requests(buffer))[index]
                label = f"`{method.removeprefix('textDocument/')}`" + (case and f", {case}")
                samples.setdefault(label, []).append(client.time(method, params))
    yield table(
        ["request", "p50, ms", "p99, ms"],
        ([label, milliseconds(each), milliseconds(each, 99)] for label, each in samples.items()),
    )
