"""Reads the pages of the manual, and splits them into prose and blocks of code."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]

FENCED_BLOCK = re.compile(
    r"^(?: *<!-- (?P<marker>[^\n]*) -->\n+)?"
    r"(?P<indent> *)(?P<fence>```+|~~~+)(?P<language>[^\n]*)\n"
    r"(?P<code>.*?)"
    r"^(?P=indent)(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Block:
    place: str
    """The page and the line, such as `docs/runs.md:12`."""
    marker: str
    """The text of the HTML comment just above the block. It is empty if there is none."""
    language: str
    code: str


def name_of(page: Path) -> str:
    return page.relative_to(REPOSITORY).as_posix()


def blocks_in(text: str, name: str) -> list[Block]:
    blocks = []
    for match in FENCED_BLOCK.finditer(text):
        line = text.count("\n", 0, match.start("fence")) + 1
        block = Block(
            place=f"{name}:{line}",
            marker=match["marker"] or "",
            language=match["language"].strip(),
            code=textwrap.dedent(match["code"]),
        )
        blocks.append(block)
    return blocks


def blocks_of(page: Path) -> list[Block]:
    return blocks_in(page.read_text(encoding="utf-8"), name_of(page))


def prose_of(page: Path) -> str:
    return FENCED_BLOCK.sub("", page.read_text(encoding="utf-8"))
