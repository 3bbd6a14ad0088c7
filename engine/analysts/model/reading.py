"""The model reads numbered passages and points at the evidence."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal

from engine.analysts.base import Opened, Pick, Reading
from engine.analysts.model.showing import instructions, is_about, labelled, neighbour, origin, tagged
from engine.models.calls import Caller, Few, Many, Several
from engine.models.tokens import clip, tokens_in
from engine.reading.stopping import on_thread
from engine.report.inline import one_line
from engine.retrieval import Ranked, Ranker, excerpts_of
from engine.text.evidence import Passage
from engine.text.outlines import page_at
from engine.text.passages import passages_in
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import BlockType, ClaimKind, Page, Polarity, Tier
from store.records.plan import Section

LONGEST_QUOTE = 10  # Passages.
MOST_CLAIMS, CLAIMS_ASKED = 30, 12
LONGEST_BRIDGE = 300  # Characters between two passages of a claim, which its quote takes in to stay one.
FENCE_BEFORE, FENCE_AFTER = re.compile(r"`{3,}[^`\n]*\n\Z"), re.compile(r"\s*`{3,}")
WEIGHTS = {"key": 0.9, "useful": 0.6, "minor": 0.3}
Numbered = dict[int, tuple[int, Passage]]  # By number: the page's index, and the passage.


class Pointed(Record, frozen=True):
    passages: Several[int]
    claim: str
    asserted: bool = True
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
    claims: Many[Pointed]
    sources: Several[Rating] = ()
    leads: Few[str] = ()
    context: Few[str] = ()


async def pick_evidence(caller: Caller, ranker: Ranker, dossier: Dossier, section: Section, opened: Opened) -> Reading:
    pages = opened.pages
    ranked = await on_thread(lambda: ranker.rank(section.question, pages, also=opened.found_at))
    quoted = [quote.text for claim in dossier.claims_in(section.id) for quote in claim.quotes]
    numbered: Numbered = {}

    def compose(room: int) -> str:
        head = tagged("brief", [clip("\n".join(brief_lines(dossier, section, min(room // 6, 400))), room // 2)])
        return "\n\n".join([head, *show_excerpts(pages, ranked, room - tokens_in(head), numbered, quoted)])

    check = partial(fault_of, numbered=numbered, question=section.question)
    notes = await caller.value("read", instructions("read"), compose, Notes, check, claims=CLAIMS_ASKED, passages=4)
    return reading_of([notes], numbered, pages, {letter_of(n): n for n in range(len(pages))}, dossier.plan.options)


def brief_lines(dossier: Dossier, section: Section, for_question: int) -> list[str]:
    plan, brief = dossier.plan, dossier.run.brief
    return labelled(
        today=str(plan.today),
        your_sub_question=section.question,
        research_question=clip(plan.question, for_question),
        other_sections=[other.heading for other in plan.sections if other != section],
        options=plan.options,
        in_scope=brief.scope_in,
        out_of_scope=brief.scope_out,
        goal=brief.goal,
        notes_from_the_user=brief.notes,
        preferred_sites=brief.prefer_sites,
        only_primary_sources="yes" * brief.primary_only,
        most_wanted_blocks=plan.leading_blocks,
    )


def fault_of(notes: Notes, numbered: Numbered, question: str) -> str:
    quoted = " ".join(numbered[n][1].text for claim in notes.claims for n in claim.passages if n in numbered)
    claimed = " ".join(claim.claim for claim in notes.claims)
    sound = not notes.claims or (quoted and is_about(claimed, f"{quoted} {question}", 0.1))
    return "" if sound else "the claims do not say what their numbered passages say"


def reading_of(
    taken: Sequence[Notes], numbered: Numbered, pages: Sequence[Page], names: Mapping[str, int], options: Sequence[str]
) -> Reading:
    """What a reader's notes come to. `names` has the index of each page, by the name under which it was shown."""
    claims = (pointed for notes in taken for pointed in notes.claims[:MOST_CLAIMS] if pointed.asserted)
    ratings = (rating for notes in taken for rating in notes.sources if rating.source in names)
    return Reading(
        picks=tuple(pick for pointed in claims for pick in picks_of(pointed, numbered, pages, options)),
        leads=tuple(dict.fromkeys(one_line(lead) for notes in taken for lead in notes.leads))[-3:],
        context=tuple(dict.fromkeys(one_line(text)[:300] for notes in taken for text in notes.context))[-2:],
        tiers={names[rating.source]: (rating.tier, one_line(rating.why)[:200]) for rating in ratings},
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
    head = f"Source {letter_of(index)}: {one_line(page.title)[:120]} ({origin(page)})"
    first = len(numbered) + 1
    numbered |= {n: (index, passage) for n, passage in enumerate(passages, first)}
    return tagged("source", [head, *passage_lines(page, passages, first)])


def passage_lines(page: Page, passages: Sequence[Passage], first: int) -> list[str]:
    """Passages numbered from `first`, under their pages and headings, with a mark where text is skipped."""
    lines = []
    for number, (previous, passage) in enumerate(zip((None, *passages), passages, strict=False), first):
        apart = not previous or not are_neighbours(page.text, previous, passage)
        if previous and apart and passages_in(page.text, previous.end, passage.start):
            lines.append("…")
        if page.paged and (not previous or "\f" in page.text[previous.end : passage.start]):
            lines.append(f"(p. {page_at(page.text, passage.start)})")
        if passage.headings and (not previous or passage.headings != previous.headings):
            lines.append("# " + " > ".join(one_line(heading)[:80] for heading in passage.headings[-2:]))
        told = (previous.before, previous.text) if previous else ()
        if apart and passage.kind == "row" and passage.before and passage.before not in told:
            lines.append(f"(a table after: {neighbour(passage.before)})")
        lines.append(f"[{number}] {passage.text}")
    return lines


def are_neighbours(text: str, first: Passage, second: Passage) -> bool:
    wordless = first.end <= second.start and not any(map(str.isalpha, text[first.end : second.start]))
    return wordless and not passages_in(text, first.end, second.start)


def may_join(text: str, first: Passage, second: Passage) -> bool:
    """Whether two passages of a claim can be one quote. Rows in between are about other things, so they part them."""
    return are_neighbours(text, first, second) or (
        first.headings == second.headings
        and second.start - first.end <= LONGEST_BRIDGE
        and all(each.kind != "row" for each in passages_in(text, first.start, second.end))
    )


def span_of(text: str, run: Sequence[Passage]) -> tuple[int, int]:
    """From the first passage to the last. Code that stands beside other text keeps both of its fences."""
    start, end = run[0].start, run[-1].end
    if len(run) > 1 and run[0].kind == "code" and (fence := FENCE_BEFORE.search(text, max(0, start - 80), start)):
        start = fence.start()
    if len(run) > 1 and run[-1].kind == "code" and (fence := FENCE_AFTER.match(text, end)):
        end = fence.end()
    return start, end


def picks_of(pointed: Pointed, numbered: Numbered, pages: Sequence[Page], options: Sequence[str]) -> list[Pick]:
    """The picks that a model points at. A quote is one span, so passages that lie apart become a claim each."""
    runs: list[tuple[int, list[Passage]]] = []
    meant = [numbered[n] for n in dict.fromkeys(pointed.passages) if n in numbered][:LONGEST_QUOTE]
    for index, passage in sorted(meant, key=lambda each: (each[0], each[1].start)):
        if runs and runs[-1][0] == index and may_join(pages[index].text, runs[-1][1][-1], passage):
            runs[-1][1].append(passage)
        else:
            runs.append((index, [passage]))
    claim = one_line(pointed.claim) if len(runs) == 1 else ""
    option = next((option for option in options if option.casefold() == pointed.option.casefold()), "")
    traits = (pointed.block, pointed.kind, pointed.polarity, option, WEIGHTS[pointed.importance])
    spans = ((index, span_of(pages[index].text, run), " ".join(each.text for each in run)) for index, run in runs)
    return [Pick(index, start, end, claim or words, *traits) for index, (start, end), words in spans]
