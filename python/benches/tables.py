"""Writes figures as Markdown tables, and puts those into the pages of the manual."""

import re
import statistics
from collections.abc import Iterable

from common import ROOT

PAGES = [ROOT / "docs/benchmarks.md", ROOT / "docs/dev/benchmarks.md"]


def rounded(value: float) -> str:
    """A whole number as it is, and any other with up to two decimals. Larger numbers have fewer."""
    if round(value, 1) >= 100 or value == int(value):
        return f"{value:,.0f}"
    return f"{value:.1f}" if round(value, 2) >= 10 else f"{value:.2f}"


def median(values: Iterable[float]) -> str:
    return rounded(statistics.median(values))


def spread(values: Iterable[float]) -> str:
    """The median of some values, and their range if they differ."""
    ordered = sorted(values)
    least = rounded(ordered[0])
    most = rounded(ordered[-1])
    return least if least == most else f"{median(ordered)} ({least} to {most})"


def duration(seconds: float) -> str:
    return f"{rounded(1000 * seconds)} ms" if seconds < 1 else f"{rounded(seconds)} s"


def table(heads: list[str], rows: Iterable[list[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def put_in_manual(name: str, markdown: str) -> None:
    """Replaces whatever stands between the two marks that have this name."""
    marked = re.compile(f"(<!-- figures: {name} -->\n).*?(<!-- end of figures -->)", re.DOTALL)
    for page in PAGES:
        text = page.read_text()
        if marks := marked.search(text):
            page.write_text(f"{text[: marks.end(1)]}\n{markdown}\n\n{text[marks.start(2) :]}")
            return
    raise RuntimeError(f"no page has the mark <!-- figures: {name} -->")
