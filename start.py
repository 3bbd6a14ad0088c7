"""Set up a private environment on first use, then run Footnote, or with `--test` all of its checks."""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
CHECKS = (
    ["ruff", "check", "."],
    ["ruff", "format", "--check", "."],
    ["mypy"],
    ["lint-imports", "--no-logo"],
    ["pytest", "-q", "-n", "auto", "--dist", "worksteal"],
)


def succeeds(command: list[str]) -> bool:
    return subprocess.call(command, cwd=ROOT, stdout=sys.stderr) == 0


def install(extras: str) -> None:
    """Install once for each state of pyproject.toml."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{digest[:12]}"
    if stamp.exists():
        return
    print("Setting up Footnote in .venv; this happens once.", file=sys.stderr)
    if not (PROGRAMS / ("pip.exe" if os.name == "nt" else "pip")).exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    python, project = str(PROGRAMS / "python"), ["--editable", f".{extras}"]
    pip = [python, "-m", "pip", "install", "--quiet", "--no-compile"]
    uv = [python, "-m", "uv", "pip", "install", "--quiet", "--python", python]
    # uv takes seconds where pip takes a minute, but knows nothing of an index that pip is set to use.
    has_own_index = b".index-url=" in subprocess.check_output([python, "-m", "pip", "config", "list"])
    by_uv = not has_own_index and succeeds([*pip, "uv"]) and succeeds([*uv, *project])
    if not (by_uv or succeeds([*pip, *project])):
        sys.exit("Set-up failed: pip could not install Footnote's packages. Check the network and try again.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        sys.exit("Footnote needs Python 3.11 to 3.14.")
    # Packages are compiled as they are first imported. Without the cache, every start would do that again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if arguments == ["--test"]:
        install("[test]")
        running = [subprocess.Popen([str(PROGRAMS / name), *rest], cwd=ROOT) for name, *rest in CHECKS]
        return max(int(check.wait() != 0) for check in running)
    install("")
    # Ctrl-C reaches Footnote too, which needs a moment to leave its run resumable.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([str(PROGRAMS / "footnote"), *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
