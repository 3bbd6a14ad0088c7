"""Whether two sources count as two."""

import re
from functools import lru_cache

from engine.assets import asset_table
from engine.reading.addresses import publisher
from engine.text.names import mentions, names_in
from engine.text.words import TOKEN, UNSPACED_RUN, fold
from store.records.evidence import Page, Source

LIFTED_WORDS = 10  # Two writers rarely choose this many words in a row alike.
SHORTEST_COPY = 6  # Below this, the same words are just the plainest way to say it.
SHINGLE = 6
COPIED_SHARE = 0.3  # Of the shorter page.
QUOTATION = re.compile(r'["“「«]([^"“”「」«»]{12,400})["”」»]')
ARCHIVED = re.compile(r"https?://[^?#]*?/(https?://.+)")


def independent(a: Source, b: Source, quotes: tuple[str, str]) -> bool:
    """Whether two sources have different publishers, and neither their pages nor the quotes share an origin."""
    ours, theirs = publishers(a.page), publishers(b.page)
    if not ours or not theirs or ours & theirs:
        return False
    return not (
        same_wording(*quotes)
        or credited(a.page, quotes[0], b.page)
        or credited(b.page, quotes[1], a.page)
        or agencies(a.page, quotes[0]) & agencies(b.page, quotes[1])
        or copied(a.page.text, b.page.text)
        or rest_on_one_release(a.page, b.page)
    )


def publishers(page: Page) -> set[str]:
    """The names of a page's publisher; empty if unknown. An archive's copy belongs to the site that it copied."""
    archived = ARCHIVED.match(page.url)
    domain = publisher(archived[1] if archived else page.url)
    if not domain:
        return set()
    families = [family[0] for family in asset_table("words/support/publishers.toml")["families"] if domain in family]
    # One brand under several endings, as example.com and example.co.jp.
    brand = domain if re.fullmatch(r"[\d.]+|.*:.*", domain) else domain.partition(".")[0]
    return {domain, brand, *families, "".join(words(page.site))} - {""}


def words(text: str) -> list[str]:
    """A text's folded words. Each character of an unspaced script counts as one."""
    return [word for token in TOKEN.findall(fold(text)) for word in (token if UNSPACED_RUN.match(token) else [token])]


def shingles(text: str, length: int) -> set[int]:
    every = words(text)
    length *= 2 if sum(map(len, UNSPACED_RUN.findall(text))) > len(every) / 2 else 1
    return {hash(tuple(every[start : start + length])) for start in range(len(every) - length + 1)}


def same_wording(one: str, other: str) -> bool:
    if shingles(one, LIFTED_WORDS) & shingles(other, LIFTED_WORDS):
        return True
    if {fold(said) for said in QUOTATION.findall(one)} & {fold(said) for said in QUOTATION.findall(other)}:
        return True
    shorter, longer = sorted((shingles(one, SHORTEST_COPY), shingles(other, SHORTEST_COPY)), key=len)
    return bool(shorter) and shorter <= longer


@lru_cache(maxsize=64)
def page_shingles(text: str) -> frozenset[int]:
    return frozenset(shingles(text, SHINGLE))


def copied(one: str, other: str) -> bool:
    ours, theirs = page_shingles(one), page_shingles(other)
    return len(ours & theirs) > COPIED_SHARE * min(len(ours), len(theirs))


def credited(page: Page, quote: str, origin: Page) -> bool:
    """Whether the quote passes on what `origin` said, or its page says that it was first published there."""
    cues = asset_table("words/support/publishers.toml")
    names = "|".join(re.escape(fold(name)) for name in (origin.site, publisher(origin.url)) if name)
    name = rf"(?<![a-z])(?:{names})(?![a-z])"
    told = rf"(?:{'|'.join(cues['before'])})\W+(?:\w+\W+){{0,3}}{name}|{name}\W*(?:{'|'.join(cues['after'])})"
    reprinted = rf"(?:{'|'.join(cues['reprint'])})\W*(?:\w+\W+){{0,3}}{name}"
    return bool(names and (re.search(told, fold(quote)) or re.search(reprinted, fold(page.text))))


def agencies(page: Page, quote: str) -> set[str]:
    """The news agencies that wrote the page or that the quote names."""
    credit = " ".join(
        (page.site, page.author, quote, *re.findall(r"[(（【][^()（）【】]{2,30}[)）】]", page.text[:600]))
    )
    return {
        names[0]
        for names in asset_table("words/support/publishers.toml")["agencies"]
        if any(re.search(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", credit) for name in names)
    }


def rest_on_one_release(one: Page, other: Page) -> bool:
    """Whether both print the same quoted speech, or both pass on, or are, a release of the same issuer."""
    ours, theirs = about_its_release(one.text), about_its_release(other.text)
    if not (ours or theirs):
        return False
    speech = [set().union(*(shingles(said, SHINGLE) for said in QUOTATION.findall(p.text))) for p in (one, other)]
    if speech[0] & speech[1]:
        return True
    ours, theirs = (said or page.site for said, page in ((ours, one), (theirs, other)))
    return any(mentions(b, name) for a, b in ((ours, theirs), (theirs, ours)) for name in names_in(a))


@lru_cache(maxsize=64)
def about_its_release(text: str) -> str:
    """The lines in which a page speaks of a press release or an announcement."""
    cue = re.compile("|".join(asset_table("words/support/publishers.toml")["release"]), re.IGNORECASE)
    return " ".join(line for line in text.splitlines() if cue.search(line))
