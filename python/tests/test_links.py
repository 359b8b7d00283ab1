"""Every relative link of the manual leads to a file, and to a heading if it names one."""

import re
from collections import Counter
from pathlib import Path

import pytest
from manual import PAGES, REPOSITORY, name_of, prose_of

LINKING_FILES = [*PAGES, REPOSITORY / "CHANGELOG.md", REPOSITORY / "docs/assignment.ipynb"]


def anchors_of(page: Path) -> set[str]:
    """The anchors that GitHub gives to the headings. It numbers a repeated one from its second use."""
    anchors = set()
    uses: Counter[str] = Counter()
    for heading in re.findall(r"(?m)^#+ (.*)", prose_of(page)):
        anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        anchors.add(f"{anchor}-{uses[anchor]}" if uses[anchor] else anchor)
        uses[anchor] += 1
    return anchors


def leads_somewhere(link: str, folder: Path) -> bool:
    path, _, anchor = link.partition("#")
    target = folder / path
    if not target.exists():
        return False
    return not anchor or target.suffix != ".md" or anchor in anchors_of(target)


@pytest.mark.parametrize("page", LINKING_FILES, ids=name_of)
def test_the_links_of_a_page_lead_somewhere(page: Path) -> None:
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page))
    links = [page.name + link if link.startswith("#") else link for link in links]
    assert [link for link in links if not leads_somewhere(link, page.parent)] == []


def test_the_pages_that_the_code_names_exist() -> None:
    sources = [*REPOSITORY.glob("crates/**/*.rs"), *REPOSITORY.glob("python/methuselah/*.py")]
    for source in sources:
        for link in re.findall(r"\bdocs/[\w/]+\.md(?:#[\w-]+)?", source.read_text(encoding="utf-8")):
            assert leads_somewhere(link, REPOSITORY), f"{name_of(source)} names {link}"
