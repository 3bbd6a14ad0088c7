"""A claim as its quote, with what decides where in a report it may stand."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.analysts.statistics.pick.spans import code_after, term_above
from engine.analysts.statistics.turns import in_turns
from engine.text.cues import cue, has
from engine.text.facets import subject_roots
from engine.text.names import BRACKETS, mentions
from engine.text.passages import evidence_at, passages, passages_in
from engine.text.standalone import refers_back
from engine.text.synonyms import commonplace, share_held
from engine.text.words import roots
from store.records.dossier import Dossier
from store.records.evidence import Claim, Page
from store.records.plan import Plan

SAME_WORDS = 0.7


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    claim: Claim
    page: Page
    text: str
    frame: tuple[str, ...]  # The site, title and headings that it stands under.
    words: frozenset[str]
    term: str  # The heading that it defines, if it does not name that itself.
    code: str | None  # What it leads into.
    listed: bool  # It is an item of a list, without what leads into that.
    names_subject: bool
    on_subject: bool  # It names the subject, or stands right under a heading that does.
    defines: bool  # It opens by saying what the subject is.
    standing: float = 1  # Its worth beside a good quote on the same subject and option.

    @property
    def source(self) -> int:
        return self.claim.quotes[0].source

    @property
    def start(self) -> int:
        return self.claim.quotes[0].start

    @property
    def stands_alone(self) -> bool:
        """It needs neither a heading above it nor code below."""
        return not (self.term or self.code or refers_back(self.text) or has("headless", self.text))

    def repeats(self, other: "Item") -> bool:
        one, two = self.claim.quotes[0], other.claim.quotes[0]
        if one.source == two.source and one.start < two.end and two.start < one.end:
            return True
        new_figure = any(word.isdigit() for word in self.words - other.words)
        adds = new_figure or self.code not in (None, other.code)
        return self.claim.option == other.claim.option and self.overlap(other) >= SAME_WORDS and not adds

    def overlap(self, other: "Item") -> float:
        return len(self.words & other.words) / max(1, len(self.words))


BySection = dict[str, list[Item]]


def item_of(claim: Claim, dossier: Dossier) -> Item:
    quote, plan = claim.quotes[0], dossier.plan
    page = dossier.sources[quote.source].page
    evidence = evidence_at(page, quote.start, quote.end)
    text, every = evidence.quote, passages(page.text)
    inside = passages_in(page.text, quote.start, quote.end)
    last = inside[-1] if inside else None
    term = term_above(last) if last else ""
    code = code_after(every, every.index(last)) if last and last.end == quote.end else None
    section = next((each for each in plan.sections if each.id == claim.section), plan.sections[0])
    words, subject = frozenset(roots(text)), subject_roots(plan, section)
    return Item(
        claim=claim,
        page=page,
        text=text,
        frame=evidence.frame,
        words=words,
        term="" if mentions(text, term) else term,
        code=code,
        listed=bool(inside) and inside[0].kind == "item",
        names_subject=_holds(words, subject),
        on_subject=_holds(words.union(roots("".join(evidence.frame[-1:]))), subject),
        defines=code is None and _defines(text, subject, plan),
    )


def by_turns(items: Iterable[Item]) -> list[Item]:
    return in_turns(items, lambda item: item.claim.option)


def _holds(words: frozenset[str], subject: set[str]) -> bool:
    return not subject or share_held(subject, words) > 0.5


def _defines(text: str, subject: set[str], plan: Plan) -> bool:
    verb = cue("is_defined").search(text)
    opening = set(roots(BRACKETS.sub("", text[: verb.start()]))) if verb else set()
    opening -= set(roots(" ".join((*plan.options, *plan.constraints)))) - subject
    return opening - commonplace() <= subject and share_held(subject, opening) >= 0.5
