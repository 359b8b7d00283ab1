"""A reader of the manual, who has one shell and one Python session open in an empty folder."""

import contextlib
import io
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
import stand_ins
from manual import REPOSITORY, Block

import methuselah

# The only other programs that an example can call. None of them installs anything or uses the network.
TOOLS = [
    "awk",
    "bash",
    "bgolly",
    "cat",
    "cmp",
    "cp",
    "cut",
    "diff",
    "grep",
    "gzip",
    "head",
    "ls",
    "mkdir",
    "mv",
    "openssl",
    "rm",
    "sed",
    "seq",
    "sort",
    "sqlite3",
    "tail",
    "wc",
]
# A block that takes longer than this is waiting for something, such as a server in the foreground.
SECONDS_FOR_A_BLOCK = 300


def script_of(block: Block) -> str:
    """The lines of a `sh` block, as the test runs them."""
    lines_of_ci = [line.strip() for line in (REPOSITORY / ".ci/run").read_text(encoding="utf-8").splitlines()]
    script = []
    for line in block.code.replace("\\\n", " ").splitlines():
        command = re.sub(r"\s+#.*", "", line)
        if command.startswith((".ci/run", "cargo ", "npm ")) and command in [".ci/run", *lines_of_ci]:
            # CI runs this very line, in the repository.
            continue
        line = re.sub(r"^cargo run --release -- ", "methuselah ", line)
        if re.search(r"\bmethuselah .*&$", command):
            # A short search can run in the foreground, where its failure is seen.
            line = command.removesuffix("&")
        script.append(line)
    return "\n".join(script)


def shortened(function: Callable[..., Any], command: str) -> Callable[..., Any]:
    """Gives a function of the Python package the caps of the command that does the same job."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        for name, cap in stand_ins.CAPS[command].items():
            keywords[name] = min(keywords.get(name) or cap, cap)
        if command in stand_ins.SEEDED:
            keywords.setdefault("seed", 1)
        return function(*arguments, **keywords)

    return call


def install_programs(folder: Path) -> None:
    """Fills the one folder that is on the reader's PATH."""
    folder.mkdir()
    for tool in TOOLS:
        if path := shutil.which(tool):
            (folder / tool).symlink_to(path)
    stand_in = [sys.executable, "-S", stand_ins.__file__]
    program = os.environ.get("METHUSELAH") or str(Path(sys.executable).with_name("methuselah"))
    commands = {
        "methuselah": [*stand_in, os.path.abspath(program)],
        "nats-server": [*stand_in, shutil.which("nats-server") or "/usr/sbin/nats-server"],
        "python": [sys.executable],
        "python3": [sys.executable],
    }
    for name, command in commands.items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (folder / name).chmod(0o755)


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind((stand_ins.LOOPBACK, 0))
        return int(listener.getsockname()[1])


class Reader:
    """Variables and files last from one block to the next. `close` ends whatever the blocks have started."""

    def __init__(self, scratch: Path, monkeypatch: pytest.MonkeyPatch) -> None:
        self.scratch = scratch
        self.python_names: dict[str, Any] = {"__name__": "__main__"}
        folder = scratch / "folder"
        for part in ("docs", "python/examples"):
            shutil.copytree(REPOSITORY / part, folder / part)
        install_programs(scratch / "bin")
        monkeypatch.chdir(folder)
        monkeypatch.setenv("PATH", str(scratch / "bin"))
        monkeypatch.setenv("HOME", str(folder))
        monkeypatch.setenv("XDG_CACHE_HOME", str(scratch / "cache"))
        monkeypatch.setenv("MPLBACKEND", "agg")
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        monkeypatch.setenv("EXAMPLE_PORT", str(free_port()))
        self.shell = subprocess.Popen(
            ["bash", "-e", "-o", "pipefail"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            bufsize=1,
            start_new_session=True,
        )
        # Searches run in the foreground, so there is nothing to wait for.
        self.tell_shell("sleep() { :; }")

    def tell_shell(self, line: str) -> bool:
        """Runs one line, and says whether it succeeded. The shell ends at its first failure."""
        assert self.shell.stdin and self.shell.stdout
        watchdog = threading.Timer(SECONDS_FOR_A_BLOCK, self.end_processes)
        watchdog.start()
        try:
            # Both lines go in one write, because the shell may have ended before a second one.
            self.shell.stdin.write(f"{line}\necho done\n")
            return self.shell.stdout.readline() == "done\n"
        finally:
            watchdog.cancel()

    def run_sh(self, block: Block, *, as_written: bool, must_fail: bool) -> str:
        """Returns what the block has printed, on standard output and standard error."""
        script = self.scratch / "block.sh"
        script.write_text(script_of(block), encoding="utf-8")
        # Each block has its own log, because a server may go on writing to that of an earlier one.
        log = self.scratch / (block.place.replace("/", "-") + ".log")
        command = f". {shlex.quote(str(script))} </dev/null >{shlex.quote(str(log))} 2>&1"
        if must_fail:
            command = f"if ({command}); then exit 1; fi"
        self.tell_shell(f"export EXAMPLE_AS_WRITTEN={'yes' if as_written else ''}")
        succeeded = self.tell_shell(command)
        printed = log.read_text(encoding="utf-8")
        assert succeeded, f"{block.place} {'did not fail' if must_fail else 'failed'}:\n{block.code}\n{printed}"
        return printed

    def run_python(self, block: Block, *, as_written: bool) -> str:
        """Returns what the block has printed on standard output."""
        with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(io.StringIO()) as printed:
            if not as_written:
                patch.setattr(methuselah, "search", shortened(methuselah.search, "search"))
                patch.setattr(methuselah, "compare", shortened(methuselah.compare, "compare"))
                patch.setattr(methuselah.Run, "resume", shortened(methuselah.Run.resume, "resume"))
            exec(compile(block.code, block.place, "exec"), self.python_names)  # noqa: S102
        return printed.getvalue()

    def end_processes(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.shell.pid, signal.SIGKILL)

    def close(self) -> None:
        self.end_processes()
        self.shell.communicate()
