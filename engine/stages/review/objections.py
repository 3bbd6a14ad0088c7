"""What becomes of an objection: it changes the report, or it stays visible there."""

from collections.abc import Sequence
from dataclasses import replace as changed

from msgspec.structs import replace

from engine.analysts.editing import CodeEdit, ObjectionAnswer, RaisedObjection, SentenceEdit, numbered
from engine.gates.grounds import written_from
from engine.gates.verdicts import evidence_of
from engine.report.citing import cite
from engine.report.inline import one_line, plain
from engine.report.markers import bare
from engine.report.phrases import phrase
from engine.report.proposals import LABEL, opens_proposal
from engine.report.remarks import known_to, remark
from engine.report.tree import Block, Place, Sentence, block_quote, edit, paragraph, walk
from engine.stages.review.repair import as_saved, resting_on
from engine.stages.review.rulings import rulings_on
from store.records.analysis import Conclusion
from store.records.dossier import Dossier
from store.records.review import Objection

QUOTED = 90  # Characters of the sentence that is objected to.


def apply_answers(
    raised: Sequence[RaisedObjection], answers: dict[int, ObjectionAnswer], body: Sequence[Block], dossier: Dossier
) -> tuple[list[Block], Dossier, list[Objection]]:
    """Makes the edits that answer objections. Each answer is taken whole, or its objection stands.

    An edit is refused if the rules reject it, if it rewords a quotation, or if it clashes with an earlier one.
    """
    sentences, known = numbered(body), "\n".join([known_to(dossier), *(block.text for block in body)])
    changes: dict[Place, list[Sentence]] = {}
    objections = []
    for index, each in enumerate(raised):
        answered = answers.get(index, ObjectionAnswer(0, (), ""))
        edits = [change for change in answered.edits if change.sentence in sentences]
        made, trial = replacements(edits, sentences, dossier)
        recoded = with_code_edits(body, answered.code)
        sound = (
            recoded is not None
            and len(edits) == len(answered.edits)
            and all(
                changes.get(place, new) == new and holds(new, trial) and not misquotes(new, body[place[0]], dossier)
                for place, new in made.items()
            )
        )
        before = {sentence.text for place, sentence in sentences.values() if place in made and sound}
        after = {sentence.text for new in made.values() for sentence in new if sound}
        mended = sound and (before != after or recoded != list(body))
        if sound:
            changes, dossier, body = changes | made, trial, recoded or body
        about = next((sentences[number][1].text for number in each.sentences if number in sentences), "")
        objections.append(
            Objection(
                remark(each.text, known) or phrase(dossier.plan, "objection_unsourced"),
                "changed" if mended else "stands",
                remark(answered.response, known) if mended or not (answered.edits or answered.code) else "",
                about if len(about) <= QUOTED else about[:QUOTED].rsplit(" ", 1)[0] + " …",
                tuple(sorted(before - after)),
                tuple(sorted(after - before)),
            )
        )
    return as_saved(edit(body, lambda place, sentence: changes.get(place, [sentence]))), dossier, objections


def with_code_edits(body: Sequence[Block], edits: Sequence[CodeEdit]) -> list[Block] | None:
    """Edits proposed code, never a source's. None unless each piece to be replaced stands in it exactly once."""
    blocks = list(body)
    for change in edits:
        places = [
            (b, r)
            for b, block in enumerate(blocks)
            for r, row in enumerate(block.rows)
            for _ in range((row.code or "").count(change.old) if block.is_proposal and change.old else 0)
        ]
        if len(places) != 1:
            return None
        ((b, r),) = places
        rows = list(blocks[b].rows)
        rows[r] = changed(rows[r], code=(rows[r].code or "").replace(change.old, LABEL.sub("", change.new)))
        blocks[b] = changed(blocks[b], rows=tuple(rows), raw="")
    return blocks


def replacements(
    edits: Sequence[SentenceEdit], sentences: dict[int, tuple[Place, Sentence]], dossier: Dossier
) -> tuple[dict[Place, list[Sentence]], Dossier]:
    made: dict[Place, list[Sentence]] = {}
    for change in edits:
        place, old = sentences[change.sentence]
        new, text = made.setdefault(place, []), bare(change.text)
        if plain(text) == old.text or opens_proposal(old, dossier.plan):
            new.append(old)
        elif old.label == "PROPOSED" and (change.inference or not change.quotes):
            new += resting_on(text, ())[0]
        elif text:
            refs = tuple(ref for ref in change.quotes if ref in dossier.claims)
            if change.inference and old.text in dossier.calculated:
                dossier, refs = with_conclusion(dossier, text, refs, old)
            written = Sentence(text, label="REASONED" if change.inference else None, refs=refs)
            blocks, dossier = cite([paragraph([written])], dossier)
            new += blocks[0].sentences
    return made, dossier


def with_conclusion(
    dossier: Dossier, text: str, premises: tuple[str, ...], old: Sentence
) -> tuple[Dossier, tuple[str, ...]]:
    """Adds a reworded judgment to the analysis, with the calculations of the one that it replaces."""
    analysis = dossier.analysis
    drawn = Conclusion(analysis.next_id, text, premises, derived=dossier.calculated.get(old.text, ()))
    return replace(dossier, analysis=replace(analysis, conclusions=(*analysis.conclusions, drawn))), (drawn.id,)


def misquotes(new: Sequence[Sentence], block: Block, dossier: Dossier) -> bool:
    """Whether an edit would put a model's words into a block that shows a source's own."""

    def is_quoted(sentence: Sentence) -> bool:
        return any(sentence.text in one_line(evidence_of(q, dossier).quote) for q in written_from(sentence, dossier))

    return block.kind == "quote" and all(map(is_quoted, block.sentences)) and not all(map(is_quoted, new))


def holds(sentences: Sequence[Sentence], dossier: Dossier) -> bool:
    return all(ruling.statement.verdict != "unsupported" for ruling in rulings_on([block_quote(sentences)], dossier))


def objection_after_gates(objection: Objection, body: Sequence[Block]) -> Objection:
    """The objection after the gates: it stands again if they have undone the edit that answered it."""
    texts = {sentence.text for _, sentence in walk(body)}
    if not any(text.startswith(objection.about.removesuffix(" …")) for text in texts):
        objection = replace(objection, about="")  # It was struck, and must not come back here.
    undone = set(objection.removed) <= texts and texts.isdisjoint(objection.added)
    if (objection.removed or objection.added) and undone:
        return replace(objection, outcome="stands", response="")
    return objection
