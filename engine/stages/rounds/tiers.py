"""How near a page stands to the facts that it gives."""

import re
from urllib.parse import urlsplit

from engine.assets import asset_table
from engine.reading.addresses import on_site, publisher
from engine.reading.own_outputs import is_own_text
from engine.text.names import key
from store.records.evidence import Page, Tier
from store.records.plan import Plan

OFFICIAL_HOST = re.compile(r"\.(?:gov|mil|int)$|\.(?:gov|go|gouv|gob|govt|gv|lg)\.[a-z]{2}$|^gov\.[a-z]{2}$")
FORUM = re.compile(r"^(?:forums?|community|discuss|answers|bbs)\.|/(?:forums?|questions|threads?|issues|discussions)/")
DATA_FILE = (".csv", ".tsv", ".xlsx", ".xls", ".json")
MANUAL = re.compile(r"\b(?:the|official|documentation|manual|language|reference|docs|v?\d[\d.]*)\b", re.IGNORECASE)


def listed(url: str, kind: str) -> bool:
    sites, address = asset_table("words/research/sites.toml")[kind].split(), url.lower()
    return any(on_site(url, site) for site in sites if site.lstrip("*.").partition("/")[0] in address)


def tier_of(page: Page, plan: Plan, *, own: bool, paper: bool) -> tuple[Tier, str]:
    """A page's tier, and a note on how far to trust it."""
    address = urlsplit(page.url)
    host = address.hostname or ""
    if listed(page.url, "encyclopedias"):
        return "tertiary", "An encyclopedia, which repeats other sources."
    if own and is_own_text(page.text):
        return "tertiary", "A Footnote report, which repeats other sources."
    if own:
        return "primary", "Supplied by the user."
    if listed(page.url, "forums") or FORUM.search(host + address.path):
        return "tertiary", "A forum or an open platform, with no editor."
    if paper or listed(page.url, "papers"):
        return "primary", "A research paper."
    if OFFICIAL_HOST.search(host) or listed(page.url, "official"):
        return "primary", "A government or a standards body."
    if maker := _maker(page, plan):
        return "primary", f"Published by {maker} itself: sound on facts, partial on merits."
    if address.path.lower().endswith(DATA_FILE):
        return "primary", "A data file."
    return "secondary", "Reporting or analysis" + ("." if page.published else ", undated.")


def _maker(page: Page, plan: Plan) -> str:
    """The subject of the question whose own site or manual this is."""
    label = (publisher(page.url) or "").split(".")[0].replace("-", "")
    for name in (*plan.options, *plan.constraints, *plan.topics):
        words = key(name).split()
        if not words or name.isdigit():
            continue
        if label in ("".join(words), "".join(words) + "lang") or (name != name.lower() and label == words[0]):
            return name
        if key(MANUAL.sub("", page.site)) == key(name):
            return name
    return ""
