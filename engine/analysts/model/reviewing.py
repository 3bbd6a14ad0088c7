"""The model as verifier, as auditor of the success criteria, and as the author who answers objections."""

from collections.abc import Callable, Sequence

from engine.analysts.model.showing import brief_of, instructions, labelled, origin, quote_line, tagged
from engine.models.calls import Caller, Few, Several
from engine.models.tokens import as_many_as_fit, tokens_in
from engine.reading.words import terms
from engine.report.inline import one_line
from engine.report.markers import marker_of
from engine.report.tree import Block, Place, Sentence, cited_sources, walk
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import Claim

MOST_OBJECTIONS = 5
QUOTES_TOKENS = 2_500


class Raised(Record, frozen=True):
    sentences: Several[int]
    text: str


class Critique(Record, frozen=True):
    objections: Several[Raised]
    slips: Few[Raised] = ()


class Audited(Record, frozen=True):
    number: int
    sentences: Several[int]
    met: bool
    effect: str = ""
    queries: Few[str] = ()


class Audit(Record, frozen=True):
    criteria: tuple[Audited, ...]


class Edit(Record, frozen=True):
    sentence: int
    text: str
    quotes: Several[str] = ()
    inference: bool = False


class Answered(Record, frozen=True):
    number: int
    edits: Several[Edit]
    response: str


class Answers(Record, frozen=True):
    answers: Several[Answered]


def numbered(body: Sequence[Block]) -> dict[int, tuple[Place, Sentence]]:
    """The sentences that a review can name. Headings, labels and cells that code has filled have no number."""
    own = ((p, s) for p, s in walk(body) if s.citations or (marker_of(s) and body[p[0]].kind != "table"))
    return dict(enumerate(own, 1))


def report_lines(body: Sequence[Block], wants: Callable[[int | None], bool] = lambda _: True) -> list[str]:
    """A line for each paragraph, item and table row that holds a wanted sentence, and for the headings above them.

    A heading with nothing under it, as Gaps is in a draft, would be taken for a fault.
    """
    numbers = {place: number for number, (place, _) in numbered(body).items()}
    rows: dict[tuple[int, int], list[str]] = {}
    wanted = set()
    headings: list[int] = []  # Those in force, by their index.
    for place, sentence in walk(body):
        if level := body[place[0]].level:
            headings = [*(b for b in headings if body[b].level < level), place[0]]
        text = f"({numbers[place]}) {sentence.text} {marker_of(sentence)}" if place in numbers else sentence.text
        bar = "| " if body[place[0]].kind == "table" and not place[3] else ""
        rows.setdefault(place[:2], []).append(bar + text.removesuffix(" [SOURCED]"))
        if wants(numbers.get(place)) and (place in numbers or not level):
            wanted |= {place[:2], *((b, 0) for b in (*headings, place[0]))}  # A table's first row has its headers.
    return [body[b].rows[r].prefix + " ".join(texts) for (b, r), texts in rows.items() if (b, r) in wanted]


def show_report(body: Sequence[Block], dossier: Dossier, room: int) -> str:
    """What its reader will see, and nothing of how it was made."""
    sources = (dossier.sources[number] for number in cited_sources(body))
    listing = [f"[{s.number}] {one_line(s.page.title)[:60]} ({origin(s.page)}; {s.tier})" for s in sources]
    gaps = labelled(listed_gaps=[gap.topic for gap in dossier.analysis.gaps])
    return tagged("report", as_many_as_fit([*report_lines(body), "## Sources", *listing, *gaps], room - 50))


async def verify(caller: Caller, show: Callable[[int], str], task: str = "") -> Critique:
    """It is given text and no dossier, so it sees only what its caller chose to show."""
    system = "\n\n".join(filter(None, (instructions("verify"), task)))
    critique = await caller.value("review", system, show, Critique)
    objections, slips = (
        [each for each in said if len(terms(each.text)) > 1] for said in (critique.objections, critique.slips)
    )
    return Critique(tuple(objections[:MOST_OBJECTIONS]), tuple(slips[:MOST_OBJECTIONS]))


async def audit(caller: Caller, body: Sequence[Block], dossier: Dossier) -> dict[str, Audited]:
    """By criterion."""
    criteria = dict(enumerate(dossier.plan.criteria, 1))
    first_said = {sentence.text: number for number, (_, sentence) in reversed(numbered(body).items())}
    unrepeated = {None, *first_said.values()}

    def compose(room: int) -> str:
        made = as_many_as_fit((search.query.text for search in reversed(dossier.searches)), min(300, room // 10))
        asked = tagged("statements", [f"{number}. {text}" for number, text in criteria.items()])
        head = "\n".join([brief_of(dossier, room // 4), *labelled(queries_made=made), asked])
        lines = as_many_as_fit(report_lines(body, unrepeated.__contains__), room - tokens_in(head) - 50)
        return f"{head}\n\n{tagged('report', lines)}"

    def check(reply: Audit) -> str:
        return "" if criteria.keys() <= {each.number for each in reply.criteria} else "answer every criterion"

    reply = await caller.value("review", instructions("audit"), compose, Audit, check)
    return {criteria[each.number]: each for each in reply.criteria if each.number in criteria}


async def answer(
    caller: Caller, raised: Sequence[Raised], body: Sequence[Block], dossier: Dossier
) -> dict[int, Answered]:
    """By the objection's index."""
    sentences = numbered(body)
    named = {number for each in raised for number in each.sentences if number in sentences}
    texts = [sentences[number][1].text for number in sorted(named)]
    held = {quote for text in texts if text in dossier.grounds for quote in dossier.grounds[text].quotes}
    wanted = set(terms(" ".join(each.text for each in raised)))

    def bearing(claim: Claim) -> tuple[bool, int]:
        return held.isdisjoint(claim.quotes), -len(wanted.intersection(terms(claim.text)))

    def compose(room: int) -> str:
        objections = [
            f"{n}. On ({', '.join(map(str, each.sentences))}): {one_line(each.text)}"
            for n, each in enumerate(raised, 1)
        ]
        everything = not all(named.intersection(each.sentences) for each in raised)
        lines = as_many_as_fit(report_lines(body, lambda number: everything or number in named), room // 2)
        head = "\n\n".join([brief_of(dossier, room // 6), tagged("statements", objections), tagged("report", lines)])
        quotes = (quote_line(claim, dossier) for claim in sorted(dossier.claims.values(), key=bearing))
        return f"{head}\n\n{tagged('quotes', as_many_as_fit(quotes, min(QUOTES_TOKENS, room - tokens_in(head) - 50)))}"

    reply = await caller.value("review", instructions("answer"), compose, Answers)
    return {each.number - 1: each for each in reply.answers}
