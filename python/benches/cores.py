"""What a second core gains, as a second thread of one search and as a second island of a shared hunt."""

import contextlib
import socket
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from common import Effort, Summary, search
from tables import median, spread, table


def _side_by_side(first: str, second: str) -> list[Summary]:
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(search, [first, second]))


def threads(effort: Effort) -> str:
    rows = []
    for options, evaluations in [
        ("--strategy random --objective lifespan --box 16", 50_000),
        ("--strategy classic --universe walls:80x60 --box 7", 50_000),
        ("--strategy evolve --objective lifespan --box 16", 4_000_000),
        ("--strategy evolve --objective lifespan --box 32", 1_500_000),
    ]:
        times = []
        gains = []
        for seed in effort.seeds():
            same_work = f"{options} --evaluations {effort.count(evaluations)} --seed {seed}"
            on_one = search(f"{same_work} --threads 1")["seconds"]
            on_two = search(f"{same_work} --threads 2")["seconds"]
            times.append(on_one)
            gains.append(on_one / on_two)
        rows.append([f"`{options}`", f"{evaluations:,}", median(times), spread(gains)])
    return table(["Options", "Candidates", "Seconds on one thread", "Two threads, times as fast"], rows)


@contextlib.contextmanager
def _nats_server() -> Iterator[str]:
    """Runs a server on this machine, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        command = ["nats-server", "-js", "-a", "127.0.0.1", "-p", str(port), "-sd", folder]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                if not any("Server is ready" in line for line in server.stderr or []):
                    raise RuntimeError("nats-server did not start")
                yield f"nats://127.0.0.1:{port}"
            finally:
                server.kill()


def _candidates_per_second(pair: list[Summary]) -> float:
    return sum(float(run["evaluations"] / run["seconds"]) for run in pair)


def _kilobytes_per_second(islands: list[Summary], count: str) -> str:
    return f"{statistics.median(run['cluster'][count] / run['seconds'] for run in islands) / 1000:.1f} kB/s"


def _islands_row(effort: Effort, problem: str, seconds: float) -> list[str]:
    options = f"{problem} --threads 1 --time {effort.seconds(seconds)}"
    ratios = []
    all_islands = []
    seeds = effort.seeds(3)
    with _nats_server() as address:
        for seed in seeds:
            separate = _side_by_side(f"{options} --seed {seed}", f"{options} --seed {seed + len(seeds)}")
            # Islands draw random numbers of their own, even from one seed.
            island = f"{options} --seed {seed} --cluster {address}/hunt{seed}"
            pair = _side_by_side(island, island)
            ratios.append(_candidates_per_second(pair) / _candidates_per_second(separate))
            all_islands += pair
    traffic = [_kilobytes_per_second(all_islands, count) for count in ["bytes_sent", "bytes_received"]]
    return [f"`{problem} --time {seconds}s`", spread(ratios), *traffic]


def islands(effort: Effort) -> str:
    rows = [
        _islands_row(effort, "--strategy random --objective lifespan --box 16", 4),
        _islands_row(effort, "--strategy evolve --objective lifespan --box 32", 8),
    ]
    return table(
        ["Options", "Speed of islands, relative to separate searches", "One island sends", "It receives"], rows
    )
