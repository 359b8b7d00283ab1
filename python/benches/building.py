"""Makes the one build that every figure is taken from, and describes it and the machine."""

import os
import platform
import re
import shutil
import sys
from pathlib import Path

from common import BUILD, ROOT, TARGET, Effort, program, run
from tables import table

_COMMIT = BUILD / "commit.txt"


def build() -> None:
    """Builds the program and the Python package in one go, and copies both to `BUILD`."""
    command = "cargo build --release --workspace --exclude methuselah-gpu --features methuselah-cli/cluster"
    run(command.split(), variables={"PYO3_BUILD_EXTENSION_MODULE": "1", "PYO3_PYTHON": sys.executable})
    shutil.rmtree(BUILD, ignore_errors=True)
    shutil.copytree(ROOT / "python/methuselah", BUILD / "python/methuselah")
    shutil.copy(TARGET / "release/lib_core.so", BUILD / "python/methuselah/_core.abi3.so")
    shutil.copy(TARGET / "release/methuselah", BUILD)
    _COMMIT.write_text(run(["git", "rev-parse", "--short", "HEAD"]).strip())


def version() -> str:
    name = run(program("--version")).strip()
    return name if "METHUSELAH" in os.environ else f"{name}, commit {_COMMIT.read_text()}"


def _processor_fact(name: str) -> str:
    found = re.search(rf"^{name}\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else "unknown"


def has_avx2() -> bool:
    return "avx2" in _processor_fact("flags").split()


def has_avx512() -> bool:
    """The program's AVX-512 code needs the instructions of Ice Lake, which came with this one."""
    return "avx512_vbmi2" in _processor_fact("flags").split()


def processor() -> str:
    name = f"{_processor_fact('model name')} (family {_processor_fact('cpu family')})"
    is_virtual = "hypervisor" in _processor_fact("flags").split()
    cores = f"{os.cpu_count()} {'virtual' if is_virtual else 'logical'} cores"
    return f"{name}, {cores}, with AVX-512" if has_avx512() else f"{name}, {cores}"


def machine(_: Effort) -> str:
    compiler = " ".join(run(["rustc", "--version"]).split()[:2])
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return table(["Processor", "Program", "System"], [[processor(), version(), f"{system}, {compiler}"]])
