"""Every speed and size target: python tests/bench/speed.py SQLITE_HTML_FOLDER POSTGRESQL_HTML_FOLDER

It installs Footnote in a temporary environment to weigh it, so pip needs its index.
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import app_speed
import deep_run
import scale
from table import print_table


def install_size():
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True, symlinks=True)
        subprocess.run([Path(folder) / "bin" / "pip", "install", "--quiet", Path(__file__).parents[2]], check=True)
        files = (Path(root) / name for root, _, names in os.walk(folder) for name in names)
        return [("default install, MiB", 550, sum(file.lstat().st_size for file in files) // 1024**2)]


if __name__ == "__main__":
    print_table([*deep_run.measure(sys.argv[1:]), *app_speed.measure(), *scale.measure(), *install_size()])
