"""Samples as figures, and figures as Markdown."""

import math
from collections.abc import Iterable, Sequence


def percentile(samples: Iterable[float], percent: int = 50) -> float:
    ordered = sorted(samples)
    return ordered[math.ceil(len(ordered) * percent / 100) - 1]


def figure(value: float) -> str:
    decimals = 2 if value < 1 else 1 if value < 20 else 0
    return f"{value:,.{decimals}f}"


def milliseconds(seconds: Iterable[float], percent: int = 50) -> str:
    return figure(percentile(seconds, percent) * 1000)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(head) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *rows])
