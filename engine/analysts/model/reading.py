"""The model reads numbered passages and points at the evidence."""

from collections.abc import Sequence
from typing import Literal

from engine.analysts.base import Opened, Pick, Reading
from engine.analysts.model.showing import instructions, is_about, labelled, origin, tagged
from engine.models.calls import Caller, Few, Several
from engine.models.tokens import clip, tokens_in
from engine.reading.stopping import on_thread
from engine.report.inline import one_line
from engine.retrieval import Ranked, Ranker, excerpts_of
from engine.text.passages import Passage
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import BlockType, ClaimKind, Page, Polarity, Tier
from store.records.plan import Section

LONGEST_QUOTE = 3  # Passages.
MOST_CLAIMS = 30
WEIGHTS = {"key": 0.9, "useful": 0.6, "minor": 0.3}
Numbered = dict[int, tuple[int, Passage]]  # By number: the page's index, and the passage.


class Pointed(Record, frozen=True):
    passages: Few[int]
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
    claims: Several[Pointed]
    sources: Several[Rating] = ()
    leads: Few[str] = ()
    context: Few[str] = ()


async def pick_evidence(caller: Caller, ranker: Ranker, dossier: Dossier, section: Section, opened: Opened) -> Reading:
    plan, brief, pages = dossier.plan, dossier.run.brief, opened.pages
    ranked = await on_thread(lambda: ranker.rank(section.question, pages, also=opened.found_at))
    quoted = [quote.text for claim in dossier.claims_in(section.id) for quote in claim.quotes]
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
        return "\n\n".join([head, *show_excerpts(pages, ranked, room - tokens_in(head), numbered, quoted)])

    def check(notes: Notes) -> str:
        quoted = " ".join(numbered[n][1].text for claim in notes.claims for n in claim.passages if n in numbered)
        claimed = " ".join(claim.claim for claim in notes.claims)
        sound = not notes.claims or (quoted and is_about(claimed, f"{quoted} {section.question}", 0.1))
        return "" if sound else "the claims do not say what their numbered passages say"

    notes = await caller.value("read", instructions("read"), compose, Notes, check)
    picks = (picks_of(pointed, numbered, pages, plan.options) for pointed in notes.claims[:MOST_CLAIMS])
    letters = {letter_of(n): n for n in range(len(pages))}
    return Reading(
        picks=tuple(pick for each in picks for pick in each),
        leads=tuple(one_line(lead) for lead in notes.leads[:3]),
        context=tuple(one_line(text)[:300] for text in notes.context[:2]),
        tiers={letters[r.source]: (r.tier, one_line(r.why)[:200]) for r in notes.sources if r.source in letters},
    )


def letter_of(index: int) -> str:
    return chr(ord("A") + index)


def show_excerpts(
    pages: Sequence[Page], ranked: Sequence[Ranked], room: int, numbered: Numbered, quoted: Sequence[str] = ()
) -> list[str]:
    """As much of the pages as fits in `room` tokens, as numbered passages, which are put in `numbered`."""
    chars = 4 * room
    while True:
        numbered.clear()
        excerpts = enumerate(excerpts_of(pages, ranked, chars, quoted))
        shown = [show_passages(n, pages[n], passages, numbered) for n, passages in excerpts if passages]
        if (size := sum(map(tokens_in, shown))) <= max(room, 0):
            return shown
        chars = int(min(chars, sum(map(len, shown))) * min(0.9, room / size))


def show_passages(index: int, page: Page, passages: Sequence[Passage], numbered: Numbered) -> str:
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


def picks_of(pointed: Pointed, numbered: Numbered, pages: Sequence[Page], options: Sequence[str]) -> list[Pick]:
    """The picks that a model points at. A quote is one span, so passages that lie apart become a claim each."""
    runs: list[tuple[int, list[Passage]]] = []
    for index, passage in [numbered[n] for n in sorted(set(pointed.passages)) if n in numbered][:LONGEST_QUOTE]:
        joins = runs and runs[-1][0] == index and "code" not in (passage.kind, runs[-1][1][-1].kind)
        if joins and are_neighbours(pages[index].text, runs[-1][1][-1], passage):
            runs[-1][1].append(passage)
        else:
            runs.append((index, [passage]))
    claim = one_line(pointed.claim) if len(runs) == 1 else ""
    option = next((option for option in options if option.casefold() == pointed.option.casefold()), "")
    traits = (pointed.block, pointed.kind, pointed.polarity, option, WEIGHTS[pointed.importance])
    return [
        Pick(index, run[0].start, run[-1].end, claim or " ".join(passage.text for passage in run), *traits)
        for index, run in runs
    ]
