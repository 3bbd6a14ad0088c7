"""Set up a private environment on first use, then run Footnote, or with `--test` all of its checks."""

import hashlib
import os
import platform
import re
import signal
import subprocess
import sys
import sysconfig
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


def failure_of(command: list[str]) -> str:
    """What the command printed if it failed; empty if it did not."""
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    return (done.stdout or "It printed nothing.") if done.returncode else ""


def advice_on(output: str) -> str:
    """Why pip failed. It says "no matching distribution" of a dead network too, so that is looked for first."""
    if "No space left" in output:
        return "the disk is full. Free some space and try again."
    if "CERTIFICATE_VERIFY_FAILED" in output:
        return "pip does not trust the package index's certificate. Set PIP_CERT to your network's certificate."
    if re.search("ConnectionError|ProxyError|ConnectTimeout|timed out|Connection broken|connection broken", output):
        return "pip could not reach the package index. Check the network and try again."
    if unbuilt := re.search(
        r"(?:No matching distribution found for|Failed (?:building wheel for|to build)) '?([\w.-]+)", output
    ):
        package = unbuilt[1]
    elif "subprocess-exited-with-error" in output:
        package = "a package"
    else:
        return "pip could not install Footnote's packages, for the reason above."
    system = f"Python {platform.python_version()} on {sysconfig.get_platform()}"
    return f"{package} has no ready-made wheel for {system}, and could not be built. Use another Python or system."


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
    by_uv = not (has_own_index or failure_of([*pip, "uv"]) or failure_of([*uv, *project]))
    if not by_uv and (output := failure_of([*pip, *project])):
        sys.exit(f"{output}\nSet-up failed: {advice_on(output)}")
    stamp.touch()


def fetch_models(which: str) -> None:
    """Fetch the models that rank by meaning, once. Footnote says so itself if it later has to do without."""
    stamp = ENVIRONMENT / f"models-{which}"
    if not stamp.exists():
        subprocess.call([str(PROGRAMS / "python"), "-P", "-m", "engine.api.models", which])
        stamp.touch()


def main(arguments: list[str]) -> int:
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        sys.exit("Footnote needs Python 3.11 to 3.14.")
    # Packages are compiled as they are first imported. Without the cache, every start would do that again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if arguments == ["--test"]:
        install("[test]")
        fetch_models("en")
        running = [subprocess.Popen([str(PROGRAMS / name), *rest], cwd=ROOT) for name, *rest in CHECKS]
        return max(int(check.wait() != 0) for check in running)
    install("")
    fetch_models("all")
    # Ctrl-C reaches Footnote too, which needs a moment to leave its run resumable.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([str(PROGRAMS / "footnote"), *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
