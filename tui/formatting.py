"""How states and figures are worded and coloured. A colour always comes with a word or a sign."""

from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from textual.content import Content

from store.records.analysis import Answered
from store.records.report import GREEN, GateStatus, Statement, Verdict
from store.records.rework import Revise, Rework
from store.records.run import Status
from tui.summary import verdict_name
from tui.text import printable

MUTED, GOOD, WARN, BAD, ACCENT, BUSY = (
    "$foreground-muted", "$text-success", "$text-warning", "$text-error", "$text-accent", "$text-primary",
)  # fmt: skip
STATUSES: dict[Status, tuple[str, str]] = {
    "queued": ("○ queued", MUTED),
    "running": ("● running", BUSY),
    "waiting_on_user": ("? needs you", f"bold {WARN}"),
    "paused": ("‖ paused", f"bold {WARN}"),
    "done": ("✓ done", GOOD),
    "needs_review": ("! needs review", f"bold {BAD}"),
    "failed": ("✗ failed", BAD),
    "cancelled": ("- cancelled", MUTED),
}
GATES: dict[GateStatus, tuple[str, str]] = {"pass": ("✓", GOOD), "warn": ("!", WARN), "fail": ("✗", BAD)}
VERDICTS: dict[Verdict, tuple[str, str]] = {
    "supported": ("✓", GOOD),
    "inferred": ("∴", GOOD),
    "context": ("·", MUTED),
    "proposed": ("+", MUTED),
    "unclear": ("?", WARN),
    "unreachable": ("?", WARN),
    "uncited": ("!", WARN),
    "unsupported": ("✗", BAD),
}
ANSWERED: dict[Answered, tuple[str, str]] = {
    "yes": ("answered", GOOD),
    "partly": ("partly answered", WARN),
    "no": ("not answered", BAD),
}
LONGEST_LINE = 400  # Characters. A question may have 20,000, and cutting it first spares laying them out.
BLOCKS = "▁▂▃▄▅▆▇█"


def line(text: object, style: str = "") -> Content:
    """Puts anyone's text on one line, with no markup and no escape codes."""
    return styled_line(str(text), style)


@lru_cache(maxsize=2048)
def styled_line(text: str, style: str) -> Content:
    return Content.styled(" ".join(printable(text).split()), style)


def lines(text: str, style: str = "") -> Content:
    return Content.styled(printable(text).expandtabs(4), style)


def dotted(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def status_word(status: Status) -> Content:
    return line(*STATUSES[status])


def answered_word(answered: Answered | None) -> Content:
    """Says whether a report answers its question, which its gates do not. An audit and an old report do not say."""
    return line(*ANSWERED[answered]) if answered else Content()


def rework_name(rework: Rework) -> str:
    return "revision" if isinstance(rework.request, Revise) else "refresh"


def is_green(statement: Statement) -> bool:
    return statement.verdict in GREEN and not statement.unchecked


def verdict_sign(statement: Statement) -> tuple[str, str]:
    """Gives the sign and the colour of a statement. One marked [UNCHECKED] is a doubt, whatever its verdict."""
    return VERDICTS["unclear" if statement.unchecked and statement.verdict in GREEN else statement.verdict]


def verdict_word(statement: Statement) -> Content:
    sign, style = verdict_sign(statement)
    return line(f"{sign} {verdict_name(statement)}", f"bold {style}")


def money(cost: float | None) -> str:
    if cost is None:
        return "price unknown"
    return f"${cost:.4f}" if 0 < cost < 0.01 else f"${cost:,.2f}"


def thousands(number: int) -> str:
    if number < 1_000:
        return str(number)
    return f"{number / 1e6:.1f}M" if number >= 999_500 else f"{number / 1e3:.{int(number < 9_950)}f}k"


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes}:{second:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{second:02}"


def ago(moment: str) -> str:
    then = datetime.fromisoformat(moment)
    minutes = int((datetime.now(UTC) - then).total_seconds() // 60)
    if minutes >= 24 * 60:
        return then.astimezone().date().isoformat()
    return "just now" if minutes < 1 else f"{minutes} min ago" if minutes < 60 else f"{minutes // 60} h ago"


def short_path(path: str) -> str:
    for folder, prefix in ((Path.cwd(), "."), (Path.home(), "~")):
        if Path(path).is_relative_to(folder):
            return str(prefix / Path(path).relative_to(folder))
    return path


def bar(share: float, width: int, style: str = BUSY) -> Content:
    filled = round(max(0, min(1, share)) * width)
    return Content.assemble(("━" * filled, style), ("┄" * (width - filled), "$foreground-disabled"))


def sparkline(percents: list[int]) -> str:
    return "".join(BLOCKS[min(len(BLOCKS) - 1, percent * len(BLOCKS) // 100)] for percent in percents)
