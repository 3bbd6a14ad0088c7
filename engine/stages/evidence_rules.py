"""What a brief lets a run use: its period, its excluded sites and its tiers."""

from datetime import date, timedelta

from engine.reading.addresses import on_site
from store.records.brief import Brief
from store.records.evidence import Page, Tier


def is_after_cutoff(period: str, brief: Brief) -> bool:
    """Whether a date may be after the cut-off. One given only by year or month may be its last day."""
    if not period or not brief.before or brief.before == date.max:
        return False
    return period >= (brief.before + timedelta(days=1)).isoformat()[: len(period)]


def is_too_recent(page: Page, brief: Brief) -> bool:
    return is_after_cutoff(page.published, brief) or is_after_cutoff(page.modified, brief)


def is_before_start(period: str, brief: Brief) -> bool:
    return bool(brief.after and period and period < brief.after.isoformat()[: len(period)])


def is_excluded(url: str, brief: Brief) -> bool:
    return any(on_site(url, site) for site in brief.exclude_sites)


def reason_to_bar(brief: Brief, page: Page, *, own: bool, tier: Tier) -> str:
    """Why the brief's evidence rules bar this page, if they do. Naming a source is the user's yes to it."""
    if is_too_recent(page, brief):
        return f"dated or changed after the cut-off, {brief.before}"
    if own:
        return ""
    if is_before_start(max(page.published, page.modified), brief):
        return f"dated before the start of the period, {brief.after}"
    if is_excluded(page.url, brief):
        return "on an excluded site"
    if brief.before and not (page.published or page.modified or brief.allow_undated):
        return "undated, with no archived copy from before the cut-off; --allow-undated admits it"
    return f"a {tier} source, and the brief asks for primary ones" if brief.primary_only and tier != "primary" else ""
