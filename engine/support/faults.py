"""The rules' findings."""

from collections.abc import Iterable

from engine.text.evidence import Support


def unsupported(reason: str) -> Support:
    return Support("unsupported", reason)


def unclear(reason: str) -> Support:
    return Support("unclear", reason)


def disagreement(reason: str, *, certain: bool) -> Support:
    """No judge can overrule `unsupported`, so it is kept for what cannot be a paraphrase."""
    return unsupported(reason) if certain else unclear(reason)


def worst(faults: Iterable[Support]) -> Support | None:
    first = None
    for fault in faults:
        if fault.verdict == "unsupported":
            return fault
        first = first or fault
    return first
