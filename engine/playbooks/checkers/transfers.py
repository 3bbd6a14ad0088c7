"""Transfer claims: the only way in which a historical case may bear on the target."""

from collections.abc import Callable, Iterator

from engine.playbooks.checkers.base import copies, is_tally, quotes_of, with_copies_as_one
from engine.playbooks.exhibit_writer import ExhibitWriter
from engine.playbooks.shapes import Fact, Inference, Verdict
from engine.report.tree import Block, heading, paragraph, table
from engine.text.words import fold
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.matrix import Hypothesis

NOTED = ("differences", "assumptions", "dependencies", "observation")


class Transfer(Record, frozen=True, kw_only=True):
    case: str
    origin: str  # The episode, shock, institution, narrative or measure. Cases with one origin count once.
    counter_case: bool = False
    mechanism: Fact
    rival_causes: str  # Common cause, chance, selection and hindsight.
    maps_to: Inference
    differences: str
    assumptions: str
    dependencies: str
    observation: str

    @property
    def claims(self) -> tuple[str, ...]:
        return self.mechanism.claims


class Dropped(Record, frozen=True):
    case: str
    reason: str


class Transfers(Record, frozen=True):
    claims: tuple[Transfer, ...]
    dropped: tuple[Dropped, ...] = ()
    dependence: str = ""
    conclusions: tuple[Verdict, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()


def missing_parts(claim: Transfer, dossier: Dossier) -> list[str]:
    cited = {
        "mechanism": (claim.mechanism.text, claim.mechanism.claims),
        "maps_to": (claim.maps_to.text, claim.maps_to.premises),
    }
    return [
        *(part for part, (text, ids) in cited.items() if not text.strip() or not quotes_of(ids, dossier)),
        *(
            part
            for part in ("case", "origin", "rival_causes", *NOTED)
            if not any(map(str.isalnum, getattr(claim, part)))
        ),
    ]


def faults(transfers: Transfers, dossier: Dossier) -> Iterator[str]:
    for claim in transfers.claims:
        if parts := missing_parts(claim, dossier):
            yield f"the transfer claim from “{claim.case}” lacks {', '.join(parts)}; complete it, or drop the case"
    for one, other in copies(transfers.claims, dossier):
        yield f"“{one.case}” and “{other.case}” rest on copies of one text, so they must have one origin"
    if len(transfers.claims) > 1 and not transfers.dependence.strip():
        yield "it does not say how far the cases depend on each other"
    if any(map(is_tally, (transfers.dependence, *(each.text for each in transfers.conclusions)))):
        yield "a count of chosen cases is no base rate or probability"
    if transfers.hypotheses and not transfers.claims:
        yield "hypotheses come only from complete transfer claims"


def salvage(transfers: Transfers, dossier: Dossier) -> Transfers:
    kept = [claim for claim in transfers.claims if not missing_parts(claim, dossier)]
    lost = [claim for claim in transfers.claims if claim not in kept]
    kept = with_copies_as_one(kept, dossier)
    stories = {id for claim in lost for id in claim.mechanism.claims}
    return Transfers(
        tuple(kept),
        (*transfers.dropped, *(Dropped(claim.case, "") for claim in lost)),
        "" if is_tally(transfers.dependence) else transfers.dependence,
        tuple(each for each in transfers.conclusions if not is_tally(each.text) and stories.isdisjoint(each.premises)),
        transfers.hypotheses if kept else (),
    )


def claims_shown(transfers: Transfers, writer: ExhibitWriter) -> list[Block]:
    blocks = []
    for claim in transfers.claims:
        case = writer.name(claim.case)
        parts = [
            (writer.words("mechanism"), writer.cell(claim.mechanism)),
            (writer.words("rival_causes"), writer.note(claim.rival_causes)),
            (writer.words("maps_to"), writer.cell(claim.maps_to)),
            *((writer.words(part), writer.note(getattr(claim, part))) for part in NOTED),
        ]
        blocks += [
            heading(3, writer.words("counter_case", case=case) if claim.counter_case else case),
            writer.card(parts),
        ]
    return blocks or [paragraph(writer.said("no_analogy"))]


def dependence_shown(transfers: Transfers, writer: ExhibitWriter) -> list[Block]:
    claims = transfers.claims
    counted = writer.said("cases_counted", cases=len(claims), origins=len({fold(claim.origin) for claim in claims}))
    opposed = [] if any(claim.counter_case for claim in claims) else writer.said("no_counter_case")
    return [paragraph([*counted, *opposed, *writer.note(transfers.dependence)])]


def dropped_shown(transfers: Transfers, writer: ExhibitWriter) -> list[Block]:
    rows = [
        [writer.fixed(writer.name(each.case)), writer.note(each.reason) or writer.said("incomplete")]
        for each in transfers.dropped
    ]
    return [table([writer.words("dropped_case"), writer.words("why")], rows)]


PARTS: dict[str, Callable[[Transfers, ExhibitWriter], list[Block]]] = {
    "claims": claims_shown,
    "dependence": dependence_shown,
    "dropped": dropped_shown,
    "conclusions": lambda transfers, writer: writer.blocks(transfers.conclusions),
    "hypotheses": lambda transfers, writer: writer.blocks(transfers.hypotheses),
}
