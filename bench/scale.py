"""Start, typing, memory and a whole-tree check as the workspace grows, beside a peer if given."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from .setting import Contender, Setting
from .tables import figure, percentile, table
from .workspaces import IN_BODY, IN_DESCRIPTION, Author

KILOBYTES = (5, 60, 200)
# A check that takes this many seconds is not repeated.
LONG_CHECK = 5

# For each metric, the figure of each contender.
Column = dict[str, list[float]]


class Race:
    """The contenders in one workspace. They take turns, so that noise falls on both."""

    def __init__(self, setting: Setting, files: int) -> None:
        self.setting = setting
        self.contenders = [setting.ours, *([setting.peer] if setting.peer else [])]
        self.root = setting.scratch / f"project-{files}"
        author = Author(setting.seed)
        self.subjects = {size: author.subject(self.root, size) for size in KILOBYTES}
        author.crowd(self.root, files - len(KILOBYTES))
        self.column: Column = {}

    def sample(
        self, metric: str, rounds: int, measure: Callable[[int], float], tail: bool = False
    ) -> None:
        samples = defaultdict(list)
        for _ in self.setting.rounds(rounds):
            for who in range(len(self.contenders)):
                samples[who].append(measure(who) * 1000)
        self.column[f"{metric}, ms"] = [percentile(each) for each in samples.values()]
        if tail:
            self.column[f"{metric}, p99"] = [percentile(each, 99) for each in samples.values()]

    def start(self, who: int) -> float:
        with self.setting.serve(self.root, self.contenders[who]) as client:
            return client.last_line_flagged(client.open(self.subjects[5])) - client.spawned_at

    def edit(self) -> None:
        with ExitStack() as stack:
            serve = self.setting.serve
            clients = [stack.enter_context(serve(self.root, it)) for it in self.contenders]

            def type_in(metric: str, path: Path, behind: str) -> None:
                buffers = [client.open(path) for client in clients]
                for client in clients:
                    client.settle()
                self.sample(
                    metric, 200, lambda who: clients[who].keystroke(buffers[who], behind), tail=True
                )
                for client, buffer in zip(clients, buffers, strict=True):
                    client.notify("textDocument/didClose", buffer.named)

            def ask(method: str, behind: str) -> None:
                params = [client.open(self.subjects[60]).after(behind) for client in clients]
                for client in clients:
                    client.settle()
                request = f"textDocument/{method}"
                self.sample(method, 100, lambda who: clients[who].time(request, params[who]))
                for client, named in zip(clients, params, strict=True):
                    client.notify("textDocument/didClose", named)

            for size, path in self.subjects.items():
                type_in(f"keystroke in {size} KB", path, IN_BODY)
            type_in("keystroke in the description", self.subjects[5], IN_DESCRIPTION)
            ask("hover", "\nmod")
            ask("completion", "\nmodel: ")
            self.column["peak memory, MB"] = [client.peak_megabytes() for client in clients]

    def check(self, contender: Contender) -> float:
        seconds: list[float] = []
        for _ in self.setting.rounds(15):
            if sum(seconds) < LONG_CHECK:
                command = [*contender.check, str(self.root)]
                seconds.append(self.setting.time(command, self.root, "subject-200"))
        return percentile(seconds) * 1000

    def run(self) -> Column:
        self.sample("spawn to first diagnostics", 15, self.start)
        self.edit()
        self.column["whole-tree check, ms"] = [self.check(it) for it in self.contenders]
        return self.column


def cell(figures: list[float]) -> str:
    ours, *peers = figures
    return figure(ours) + "".join(f" / {figure(it)} (**{figure(it / ours)}×**)" for it in peers)


def run(setting: Setting) -> Iterator[str]:
    columns = [Race(setting, files).run() for files in setting.sizes]
    corner = setting.ours.name + (f" / {setting.peer.name}" if setting.peer else "")
    yield table(
        [corner, *(f"{files:,} files" for files in setting.sizes)],
        ([metric, *(cell(column[metric]) for column in columns)] for metric in columns[0]),
    )
