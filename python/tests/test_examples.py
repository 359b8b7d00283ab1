"""Every example of the README and the manual runs. `docs/dev/checks.md` has the rules for writing one."""

import contextlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
import stand_ins
from manual import PAGES, REPOSITORY, Block, blocks_in, blocks_of, name_of, prose_of
from reader import Reader

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs bash")

NOT_RUN = re.compile(r"not run in CI: needs \S.*")
CHECKED = "checked in CI"
RUNNABLE = {"sh", "python"}
OUTPUT = {"text", "json", "csv"}

EVERY_BLOCK = [block for page in PAGES for block in blocks_of(page)]


@pytest.fixture
def reader(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Reader]:
    with contextlib.closing(Reader(tmp_path, monkeypatch)) as opened:
        yield opened


def check_form(block: Block, previous: Block | None) -> None:
    assert block.language in {*RUNNABLE, *OUTPUT, "rust"}, f"{block.place}: nothing checks '{block.language}' blocks"
    if block.marker == CHECKED:
        follows_a_run = previous and previous.language in RUNNABLE and not previous.marker
        assert block.language in OUTPUT and follows_a_run, f"{block.place} is not the output of a block that is run"
    elif block.marker:
        assert NOT_RUN.fullmatch(block.marker), f"{block.place} has an unknown marker"


def check_syntax(block: Block) -> None:
    if block.language == "python":
        compile(block.code, block.place, "exec")
    else:
        subprocess.run(["bash", "-n", "-c", block.code, block.place], check=True)


def run(reader: Reader, block: Block, checked_output: Block | None) -> None:
    """A block whose output is checked runs with its own budgets, since shorter ones would change that output."""
    expected = checked_output.code if checked_output else ""
    if block.language == "python":
        printed = reader.run_python(block, as_written=bool(expected))
    else:
        printed = reader.run_sh(block, as_written=bool(expected), must_fail=expected.startswith("error:"))
    for line in expected.splitlines():
        assert line == "..." or line in printed, f"{block.place} does not print\n{line}\nIt prints:\n{printed}"


def follow(reader: Reader, blocks: list[Block]) -> None:
    for previous, block in zip([None, *blocks], blocks, strict=False):
        check_form(block, previous)
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.language not in RUNNABLE:
            continue
        if block.marker:
            check_syntax(block)
        else:
            run(reader, block, following if following and following.marker == CHECKED else None)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_examples_of_a_page_run_in_order(page: Path, reader: Reader) -> None:
    assert not re.search(r"(?m)^\s*(```|~~~)", prose_of(page)), "a block is not closed"
    follow(reader, blocks_of(page))


def test_each_rust_example_is_quoted_from_code_that_is_compiled() -> None:
    def bare(code: str) -> str:
        return "".join(re.sub(r"(?m)^\s*//[/!]", "", code).split())

    sources = [bare(path.read_text(encoding="utf-8")) for path in (REPOSITORY / "crates").rglob("*.rs")]
    for block in EVERY_BLOCK:
        if block.language == "rust":
            assert any(bare(block.code) in source for source in sources), f"{block.place} is in no source or doctest"


def test_cargo_commands_name_features_benchmarks_and_tests_that_exist() -> None:
    command = ["cargo", "metadata", "--no-deps", "--offline", "--format-version=1"]
    packages = json.loads(subprocess.check_output(command, cwd=REPOSITORY))["packages"]
    known = set()
    for package in packages:
        known |= {("features", feature) for feature in package["features"]}
        known |= {(target["kind"][0], target["name"]) for target in package["targets"]}
        known.add(("path", name_of(Path(package["manifest_path"]).parent)))
    for block in EVERY_BLOCK:
        cargo_lines = "\n".join(re.findall(r"\bcargo (?!run).*", block.code))
        for option, names in re.findall(r"--(features|bench|test|path) (\S+)", cargo_lines):
            for name in names.split(","):
                assert (option, name) in known, f"{block.place}: there is no --{option} {name}"


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```sh\nmethuselah serch\necho later\n```", "page:1 failed"),
        ("```sh\nmethuselah measure missing.rle | head\n```", "page:1 failed"),
        ("```sh\nmethuselah search --box 0 &\n```", "page:1 failed"),
        ("1. Type:\n\n   ```sh\n   cargo install methuselah\n   ```", "page:3 failed"),
        ("```console\n$ ls\n```", "nothing checks 'console'"),
        ("<!-- not run in CI -->\n```sh\nls\n```", "unknown marker"),
        ("```python\nprint(1)\n```\n<!-- checked in CI -->\n```text\n2\n```", "does not print"),
        ("```sh\necho error:\n```\n<!-- checked in CI -->\n```text\nerror:\n```", "did not fail"),
    ],
)
def test_a_bad_example_is_noticed(page: str, complaint: str, reader: Reader) -> None:
    with pytest.raises(AssertionError, match=complaint):
        follow(reader, blocks_in(page, "page"))


def test_a_stand_in_caps_long_budgets_and_keeps_connections_on_this_machine() -> None:
    capped = stand_ins.shortened(["compare", "--evaluations=99999", "--repeats", "1"])
    assert capped == ["compare", "--evaluations", "300", "--repeats", "1", "--seed", "1"]
    addresses = stand_ins.on_loopback(["nats://ONE,TWO/box?replicas=3", "tls://me:word@SERVER:4222"], 5)
    assert addresses == ["nats://127.0.0.1:5/box?replicas=3", "tls://me:word@127.0.0.1:5"]
