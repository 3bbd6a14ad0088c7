"""Footnote in processes of its own."""

import subprocess
import sys
import time

from shell import footnote


def start(*arguments, **popen):
    command = [sys.executable, "-P", "-m", "tui", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **popen)


def wait_until(condition, seconds=90):
    due = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < due, "timed out"
        time.sleep(0.1)  # Asking oftener takes the processor from what is awaited.
    return value


def status_of(run="last"):
    return footnote("show", run, "--json").json["status"]
