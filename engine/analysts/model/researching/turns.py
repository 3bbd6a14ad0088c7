"""One researcher's conversation. Each message only adds to those before it, so a server can cache them."""

from dataclasses import replace
from functools import partial

from engine.analysts.base import Reading
from engine.analysts.desk import Desk
from engine.analysts.model.reading import Notes, brief_lines, fault_of, reading_of
from engine.analysts.model.researching.actions import Actions, ResearchAction
from engine.analysts.model.researching.shelf import Shelf
from engine.analysts.model.showing import instructions, labelled, tagged
from engine.journal import CallFailed
from engine.models.calls import Caller, Few, Several, schema_of
from engine.models.tokens import as_many_as_fit, clip, tokens_in
from engine.report.inline import one_line
from engine.retrieval import Ranker
from engine.search.base import Hit
from store.records.analysis import Answered
from store.records.base import to_json
from store.records.dossier import Dossier
from store.records.evidence import BEARS
from store.records.plan import Section

# In tokens.
LEAST_ROOM = 20_000  # With less, a model could hold no page beside its earlier turns.
FOR_A_REPLY = 3_000
FIRST_SHARE, LATER_SHARE = 0.7, 0.65  # Of the room that is left, what one turn may show.
MOST_ACTIONS = 12


class ResearchTurn(Notes, frozen=True):
    actions: Several[ResearchAction] = ()
    missing: Few[str] = ()
    answered: Answered = "partly"


async def research(caller: Caller, ranker: Ranker, dossier: Dossier, section: Section, desk: Desk) -> Reading | None:
    """What the researcher took. None if there is no room for its turns, or they broke off before it took anything."""
    system, calls = instructions("research"), desk.turns * len(dossier.plan.sections)
    room, _ = await caller.room("research", system, schema_of(ResearchTurn), calls)
    if room < LEAST_ROOM:
        return None
    actions = Actions(desk, ranker, section)
    head = opening(dossier, section, actions.shelf, room // 6)
    shown = [head, *await actions.begin(int((room - tokens_in(head)) * FIRST_SHARE))]
    earlier: list[str] = []
    taken: list[ResearchTurn] = []
    for number in range(1, desk.turns + 1):
        left = room - sum(map(tokens_in, (*earlier, *shown))) - FOR_A_REPLY
        last = number == desk.turns or left < FOR_A_REPLY
        message = "\n\n".join([*shown, standing(desk, number, last=last)])
        check = partial(fault_of, numbered=actions.shelf.numbered, question=section.question)
        try:
            turn = await caller.turn("research", system, earlier, message, ResearchTurn, check)
        except CallFailed as failure:
            desk.tell("stop", str(failure))
            return partly_read(taken, actions.shelf, dossier) if any(each.claims for each in taken) else None
        taken.append(turn)
        if last or not turn.actions:
            break
        earlier += [message, to_json(turn)]
        left = room - sum(map(tokens_in, earlier)) - FOR_A_REPLY
        share = 1 if number + 1 == desk.turns else LATER_SHARE
        shown = await actions.carry_out(list(dict.fromkeys(turn.actions))[:MOST_ACTIONS], int(max(left, 0) * share))
    return finished(taken, actions.shelf, dossier, desk)


def opening(dossier: Dossier, section: Section, shelf: Shelf, room: int) -> str:
    """The brief, and where earlier rounds left the section."""
    claims = sorted(dossier.claims_in(section.id), key=lambda claim: -claim.weight)
    made = [f"{s.query.text} ({s.summary})" for s in reversed(dossier.searches) if s.query.section == section.id]
    cover = dossier.coverage.get(section.id)
    numbers = {number for round in dossier.rounds for number in round.read_for.get(section.id, ())}
    sources = sorted((s for s in dossier.sources.values() if not s.distrusted), key=lambda s: s.number not in numbers)
    pages = as_many_as_fit((s.page for s in sources if dossier.rounds), min(room // 8, 600), lambda p: p.title[:80])
    past = [
        *labelled(still_missing=cover.missing if cover else (), searched=as_many_as_fit(made, room // 10)),
        *(f"Read before: {shelf.name_of(Hit(page.url, page.title))} {one_line(page.title)[:80]}" for page in pages),
        *as_many_as_fit((f"Found already: {one_line(claim.text)}" for claim in claims), room // 3),
    ]
    brief = tagged("brief", [clip("\n".join(brief_lines(dossier, section, room // 4)), room * 2 // 5)])
    return "\n\n".join(filter(None, (brief, tagged("claims", past))))


def standing(desk: Desk, number: int, *, last: bool) -> str:
    if last:
        return f"Turn {number}, your last: take your evidence and say what is missing. No action will be carried out."
    return f"Turn {number} of at most {desk.turns}. Left: {desk.searches_left} searches, {desk.pages_left} new pages."


def partly_read(turns: list[ResearchTurn], shelf: Shelf, dossier: Dossier) -> Reading:
    pages = [source.page for source in shelf.desk.read]
    return reading_of(turns, shelf.numbered, pages, shelf.opened, dossier.plan.options)


def finished(turns: list[ResearchTurn], shelf: Shelf, dossier: Dossier, desk: Desk) -> Reading:
    reading, last = partly_read(turns, shelf, dossier), turns[-1]
    missing = tuple(filter(None, (one_line(text)[:200] for text in last.missing[:4])))
    unmade = (one_line(action.text) for action in last.actions if action.do in ("search", "against"))
    # What is only near the question must not count as coverage, nor pass for an answer.
    most = BEARS / 2 if last.answered == "no" else 1
    desk.tell("finish", f"answered: {last.answered}", f"Missing: {'; '.join(missing)}" if missing else "")
    return replace(
        reading,
        picks=tuple(replace(pick, weight=min(pick.weight, most)) for pick in reading.picks),
        leads=(*reading.leads, *unmade),
        missing=missing,
        answered=last.answered,
    )
