"""What a model has shown that it cannot do. Only finished steps count, so timing and resuming change nothing."""

from collections import Counter
from collections.abc import Iterable

from engine.models.base import CUT_OFF
from engine.models.rambling import RAMBLED

UNUSABLE, UNFINISHED = "its reply was unusable", "it was still writing"
# Bad replies with no good one, after which a task has failed, and after which it is asked no more.
FAILED, HOPELESS = 2, 4
MOST_FAILED = 3  # Tasks, after which a model is asked nothing, unless it has done as many.


def reason_not_to_ask(task: str, replies: Iterable[tuple[str, str | None]]) -> str:
    """Why a model is not asked for a task, or "". `replies` has the task and any error of each earlier call."""
    bad, done = Counter[str](), set[str]()
    for each, error in replies:
        if error is None:
            done.add(each)
        elif error.startswith((UNUSABLE, RAMBLED, CUT_OFF)):  # An outage or a refusal says nothing of its ability.
            bad[each] += 1
        elif error.endswith(UNFINISHED):  # Such a call gets no second attempt.
            bad[each] += FAILED
    failed = [each for each in sorted(bad.keys() - done) if bad[each] >= FAILED]
    if task in done:
        return ""
    if bad[task] >= HOPELESS:
        return "it was asked no more after failing at this again and again"
    if len(failed) >= MOST_FAILED and len(failed) > len(done):
        return f"it was asked no more after it failed to {', '.join(failed)}; use a larger model"
    return ""
