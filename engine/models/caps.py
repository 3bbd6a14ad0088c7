"""The caps that hold where the user has set none."""

from msgspec.structs import replace

from engine.models.prices import price
from store.records.brief import Brief
from store.records.options import Cap, Options

FIRST_REPORT_SHARE = 0.8  # Of a default cap. The rest is room for revisions and questions.


def has_own_caps(brief: Brief) -> bool:
    return brief.max_cost is not None or brief.max_tokens is not None


def under_caps(brief: Brief, options: Options, cap: Cap | None = None, share: float = 1) -> Brief:
    """The brief with the caps in force: the user's, or else a `share` of `cap`, which is by default its depth's.

    A model that counts as free is capped in tokens too, since a local address may be a gateway to a paid one.
    """
    if has_own_caps(brief) or options.model == "none":
        return brief
    caps = options.caps
    cap = cap or {"quick": caps.quick, "deep": caps.deep}.get(brief.depth or "", caps.standard)
    prices = [price(name, options) for name in (options.model, options.reader_model or options.model)]
    if None not in prices and any(each and each.output for each in prices):
        return replace(brief, max_cost=round(cap.cost * share, 4))
    return replace(brief, max_tokens=int(cap.tokens * share))


def default_cap_line(brief: Brief, options: Options) -> str:
    """Says what the default cap is, if one holds."""
    if (capped := under_caps(brief, options)) == brief:
        return ""
    amount, flag = (
        (f"${capped.max_cost:.2f}", "cost") if capped.max_cost else (f"{capped.max_tokens:,} tokens", "tokens")
    )
    return f"The cap is {amount} for this run and its revisions. --max-{flag} sets another."
