"""Processes that outlive the one that starts them."""

import os
import subprocess
import sys


def start_detached(module: str, *arguments: str) -> None:
    # -P keeps an engine/ or store/ in the user's folder from being imported.
    command = [sys.executable, "-P", "-m", module, *arguments]
    flags = 0
    if sys.platform == "win32":
        # DETACHED_PROCESS would make a virtual environment's launcher open a console.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    quiet = subprocess.DEVNULL
    subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=os.name == "posix", creationflags=flags
    )
