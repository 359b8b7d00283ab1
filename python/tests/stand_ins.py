"""What the manual's examples get when they call `methuselah` or `nats-server`.

Each stand-in adjusts the arguments, and then starts the real program. The adjustments keep an example short, and
keep its connections on this machine. `test_examples.py` calls this file as `stand_ins.py PROGRAM ARGUMENT...`.
"""

import os
import re
import socket
import sys
import time

# The most work that each command may do. A smaller figure in the example stays, and so do its other budgets.
# 10,000 evaluations are enough for the textbook's 100 search generations of 100 chromosomes.
CAPS = {
    "search": {"evaluations": 10_000},
    "resume": {"evaluations": 15_000},
    "compare": {"evaluations": 300, "repeats": 2},
    "render": {"frames": 3},
}
# These commands get the seed 1 if the example has none, so that the test does the same work each time.
SEEDED = {"search", "compare"}

LOOPBACK = "127.0.0.1"
SERVER_ADDRESS = re.compile(r"(?P<start>(?:nats|tls)://(?:[^/@]*@)?)[^/?]*")
SECONDS_FOR_THE_SERVER_TO_START = 60


def shortened(arguments: list[str]) -> list[str]:
    """Applies `CAPS` and `SEEDED` to the arguments of `methuselah`."""
    words = []
    for argument in arguments:
        words += argument.split("=", 1) if argument.startswith("--") else [argument]
    command = words[0] if words else ""
    if command == "render" and not any(word.endswith(".gif") for word in words):
        return arguments
    for name, cap in CAPS.get(command, {}).items():
        option = f"--{name}"
        if option in words:
            place = words.index(option) + 1
            words[place] = str(min(int(words[place]), cap))
        else:
            words += [option, str(cap)]
    if command in SEEDED and "--seed" not in words:
        words += ["--seed", "1"]
    return words


def on_loopback(arguments: list[str], port: int) -> list[str]:
    """Points every address of a NATS server at the test's own server."""
    return [SERVER_ADDRESS.sub(rf"\g<start>{LOOPBACK}:{port}", argument) for argument in arguments]


def wait_for_server(port: int) -> None:
    """A reader gives the server a moment to start before typing the next command, and a script does not."""
    deadline = time.monotonic() + SECONDS_FOR_THE_SERVER_TO_START
    while time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((LOOPBACK, port)) == 0:
                return
        time.sleep(0.05)
    sys.exit("The example uses a NATS server, but the page has not started one.")


def main(program: str, *given: str) -> None:
    arguments = list(given)
    port = int(os.environ["EXAMPLE_PORT"])
    if os.path.basename(program) == "nats-server":
        # The last of these flags wins, over earlier ones and over a configuration file.
        os.execv(program, [program, *arguments, "-a", LOOPBACK, "-p", str(port)])
    if any(SERVER_ADDRESS.search(argument) for argument in arguments):
        arguments = on_loopback(arguments, port)
        wait_for_server(port)
    if not os.environ.get("EXAMPLE_AS_WRITTEN"):
        arguments = shortened(arguments)
    os.execv(program, ["methuselah", *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
