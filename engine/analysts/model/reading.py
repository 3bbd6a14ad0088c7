"""The model reads numbered passages and points at the evidence."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from engine.analysts.base import Excerpt, Pick, Reading
from engine.analysts.model.showing import instructions, labelled, origin, tagged
from engine.models.calls import Caller, clip, tokens_in
from engine.reading.passages import Passage
from engine.reading.ranking import best_passages
from engine.report.inline import one_line
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import BlockType, ClaimKind, Polarity, Tier
from store.records.plan import Section

LONGEST_QUOTE = 3  # Passages.
WEIGHTS = {"key": 0.9, "useful": 0.6, "minor": 0.3}
Numbered = dict[int, tuple[int, Passage]]  # By number: the excerpt's index, and the passage.


class Pointed(Record, frozen=True):
    passages: tuple[int, ...]
    claim: str
    option: str = ""
    block: BlockType = "fact"
    kind: ClaimKind = "fact"
    polarity: Polarity = "supports"
    importance: Literal["key", "useful", "minor"] = "useful"


class Rating(Record, frozen=True):
    source: str
    tier: Tier
    why: str = ""


class Notes(Record, frozen=True):
    claims: tuple[Pointed, ...]
    sources: tuple[Rating, ...] = ()
    leads: tuple[str, ...] = ()
    context: tuple[str, ...] = ()


async def pick_evidence(caller: Caller, dossier: Dossier, section: Section, excerpts: Sequence[Excerpt]) -> Reading:
    plan, brief = dossier.plan, dossier.run.brief
    numbered: Numbered = {}

    def compose(room: int) -> str:
        lines = labelled(
            today=str(plan.today),
            research_question=clip(plan.question, min(room // 6, 400)),
            your_sub_question=section.question,
            other_sections=[other.heading for other in plan.sections if other != section],
            options=plan.options,
            out_of_scope=brief.scope_out,
            most_wanted_blocks=plan.leading_blocks,
        )
        head = tagged("brief", lines)
        share = (room - tokens_in(head)) // len(excerpts)
        shown = (show_excerpt(n, excerpt, section, share, numbered) for n, excerpt in enumerate(excerpts))
        return "\n\n".join([head, *shown])

    def check(notes: Notes) -> str:
        pointed = any(number in numbered for claim in notes.claims for number in claim.passages)
        return "" if pointed or not notes.claims else "no claim points at a numbered passage"

    notes = await caller.value("read", instructions("read"), compose, Notes, check)
    picks = (pick_of(pointed, numbered, excerpts, plan.options) for pointed in notes.claims)
    letters = {letter_of(n): n for n in range(len(excerpts))}
    return Reading(
        picks=tuple(pick for pick in picks if pick),
        leads=tuple(one_line(lead) for lead in notes.leads[:3]),
        context=tuple(one_line(text)[:300] for text in notes.context[:2]),
        tiers={letters[r.source]: (r.tier, one_line(r.why)[:200]) for r in notes.sources if r.source in letters},
    )


def letter_of(index: int) -> str:
    return chr(ord("A") + index)


def show_excerpt(index: int, excerpt: Excerpt, section: Section, room: int, numbered: Numbered) -> str:
    page, passages = excerpt.page, excerpt.passages
    size = sum(tokens_in(passage.text) + 8 for passage in passages) + 80
    if size > room:
        chars = sum(len(passage.text) for passage in passages) * room // size
        passages = best_passages(page, section.question, chars)
    lines = [f"Source {letter_of(index)}: {one_line(page.title)[:120]} ({origin(page)})"]
    previous = None
    for passage in passages:
        if passage.headings and (previous is None or passage.headings != previous.headings):
            lines.append("# " + one_line(passage.headings[-1])[:80])
        elif previous and not are_neighbours(page.text, previous, passage):
            lines.append("…")
        numbered[len(numbered) + 1] = (index, passage)
        lines.append(f"[{len(numbered)}] {passage.text}")
        previous = passage
    return tagged("source", lines)


def are_neighbours(text: str, first: Passage, second: Passage) -> bool:
    return first.end <= second.start and not any(map(str.isalpha, text[first.end : second.start]))


def pick_of(pointed: Pointed, numbered: Numbered, excerpts: Sequence[Excerpt], options: Sequence[str]) -> Pick | None:
    """A quote is one span, so of passages that lie apart only the first run of neighbours is kept."""
    chosen = [numbered[number] for number in sorted(set(pointed.passages)) if number in numbered][:LONGEST_QUOTE]
    if not chosen or not pointed.claim.strip():
        return None
    index, first = chosen[0]
    last = first
    for (_, before), (other, passage) in pairwise(chosen):
        if other != index or "code" in (before.kind, passage.kind):
            break
        if not are_neighbours(excerpts[index].page.text, before, passage):
            break
        last = passage
    option = next((option for option in options if option.casefold() == pointed.option.casefold()), "")
    traits = (pointed.block, pointed.kind, pointed.polarity)
    return Pick(index, first.start, last.end, one_line(pointed.claim), *traits, option, WEIGHTS[pointed.importance])
