"""Runs `detect` nightly amid kills, full disks and rivals, and prints what each run said.

It loads everything once and forks for each run, so that a kill falls in the work, not the imports.
"""

import json
import os
import random
import resource
import signal
import sys
import time
from pathlib import Path

from moadrift.cli import main
from moadrift.monitoring import shelf

folder = Path(sys.argv[1])
nights = sorted(map(str, folder.glob("night*.csv")))
shelf.MEMORY_BYTES = 100_000  # so that the state is written to all through a run


def detect(night, state):
    sys.argv[1:] = [
        "detect",
        night,
        "--by=store",
        "--time=at",
        "--json",
        f"--state={folder / state}",
    ]
    try:
        main()
    except SystemExit as end:
        return end.code


def start(night, state, output="out", most_bytes=resource.RLIM_INFINITY):
    if child := os.fork():
        return child
    os.dup2(os.open(folder / output, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 1)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
    os._exit(1 if detect(night, state) else 0)


def end(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def printed():
    lines = (folder / "out").read_text().splitlines()
    (folder / "out").unlink()
    return lines


results = os.dup(1)
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
detect(nights[0], "warm")
detect(nights[1], "warm")

chance, codes, found = random.Random(0), [], {}
for night in nights:
    # Ever later kills walk through the run, however fast the machine is, until one comes too late.
    seconds, code = 0.004, -signal.SIGKILL
    while code == -signal.SIGKILL:
        child = start(night, "killed")
        time.sleep(seconds := seconds * chance.uniform(1.2, 2))
        os.kill(child, signal.SIGKILL)
        codes.append(code := end(child))
    assert code == 0
found["killed"] = codes, printed()

codes = []
for night in nights:
    size = (folder / "full").stat().st_size if codes else 0
    codes.append(end(start(night, "full", most_bytes=size // 2 + 20_000)))
    assert end(start(night, "full")) == 0
found["full"] = codes, printed()

codes = [end(start(nights[0], "mute")), end(start(nights[1], "mute", "/dev/full"))]
codes += [end(start(night, "mute")) for night in nights[1:]]
found["mute"] = codes, printed()

codes = [end(x) for night in nights for x in [start(night, "rivals"), start(night, "rivals")]]
found["rivals"] = codes, printed()
os.write(results, json.dumps(found).encode())
