"""Writes a playbook's results as sentences of the kinds that the gates know."""

import ast
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace as changed
from typing import Any

import msgspec
from msgspec.structs import replace

from engine.derived.formula import BadFormula, parsed
from engine.derived.values import Calculation, as_conclusion, calculate
from engine.playbooks.shapes import LEAVES, Fact, Inference, Inquiry, Verdict, label_of
from engine.report.citing import cite
from engine.report.inline import one_line
from engine.report.kept import keyed, with_rendered
from engine.report.markdown import render
from engine.report.outline import OWN_WORDS, worded
from engine.report.parse import parse
from engine.report.phrases import phrase
from engine.report.remarks import as_note, known_to, named, remark
from engine.report.tree import Block, Sentence, heading, item_list, paragraph, table
from store.records.analysis import Conclusion
from store.records.derived import Derived
from store.records.dossier import Dossier
from store.records.matrix import Hypothesis

Cell = list[Sentence]
WIDEST_TABLE = 4  # Records with more fields get a table each.


class ExhibitWriter:
    """Turns a playbook's results into blocks. Its `dossier` gathers what the sentences rest on."""

    def __init__(self, dossier: Dossier) -> None:
        self.dossier, self.plan, self.known = dossier, dossier.plan, known_to(dossier)
        self.figures: list[Derived] = []

    def words(self, key: str, **values: object) -> str:
        return phrase(self.plan, key, **values)

    def fixed(self, text: str) -> Cell:
        """A cell of fixed words, from the plan or from code."""
        return [Sentence.of(text)] if text else []

    def said(self, key: str, **values: object) -> Cell:
        return self.fixed(self.words(key, **values))

    def remark(self, text: str) -> str:
        return as_note(remark(text, self.known))

    def name(self, text: str) -> str:
        """A model's name for a case, an option or a term, made safe to show."""
        return named(text, self.dossier)

    def note(self, text: str) -> Cell:
        return self.fixed(self.remark(text))

    def formula(self, formula: str) -> Cell:
        """A cell that shows a formula. It is parsed first, and so holds nothing but arithmetic."""
        return [Sentence(f"`{ast.unparse(parsed(formula))}`")]

    def fact(self, text: str, claims: Sequence[str]) -> Cell:
        if not text.strip() or not (refs := [id for id in claims if id in self.dossier.claims]):
            return []
        return self.cited(Sentence.of(text, *refs))

    def inference(self, text: str, premises: Sequence[str]) -> Cell:
        analysis = self.dossier.analysis
        drawn = resolved(Conclusion(analysis.next_id, text, tuple(premises)), analysis.conclusions, self.dossier)
        return self.concluded(drawn) if drawn.text and (drawn.premises or drawn.derived) else []

    def concluded(self, drawn: Conclusion) -> Cell:
        analysis = self.dossier.analysis
        same = next((each for each in analysis.conclusions if each.text == drawn.text), None)
        if same is None:
            analysis = replace(analysis, conclusions=(*analysis.conclusions, drawn))
            self.dossier = replace(self.dossier, analysis=analysis)
        return self.cited(Sentence.of(drawn.text, (same or drawn).id))

    def cited(self, sentence: Sentence) -> Cell:
        blocks, self.dossier = cite([paragraph([sentence])], self.dossier)
        return blocks[0].sentences

    def figure(self, derived: Derived, text: str = "") -> Cell:
        """A table cell that holds a computed value and nothing else. Until `sign`, its `line` is its number."""
        self.figures.append(derived)
        return [changed(Sentence.of(text or derived.shown), label="ESTIMATED", line=len(self.figures))]

    def sign(self, title: str, blocks: Sequence[Block]) -> list[Block]:
        """Records where its own words and figures stand, as the gates will find them under this heading."""
        blocks = [heading(2, title), *(block for block in blocks if render([block]))]
        saved = parse(render(blocks))
        keys = [key for _, sentence, key in keyed(saved) if not sentence.citations and not sentence.label]
        figures = {key: (self.figures[s.line - 1],) for _, s, key in keyed(blocks) if s.line and not s.citations}
        dossier = with_rendered(self.dossier, [*keys, *figures])
        self.dossier = replace(dossier, calculated=dossier.calculated | figures)
        return blocks[1:]

    def cell(self, value: object) -> Cell:
        match value:
            case bool():
                return self.said("yes" if value else "no")
            case str():
                return self.fixed(self.plan.phrases.get(OWN_WORDS + value) or self.remark(value))
            case Fact(claims, text):
                return self.fact(text, claims)
            case Inference(premises, text) | Verdict(premises, text):
                return self.inference(text, premises)
            case Calculation():
                with suppress(BadFormula):
                    derived = calculate(value, self.dossier)
                    return self.concluded(as_conclusion(self.dossier.analysis.next_id, derived, self.dossier))
            case Hypothesis(text) | Inquiry(_, text):
                return self.note(text)
            case tuple():
                return joined([self.cell(each) for each in value], self.words("separator"))
            case msgspec.Struct():
                return self.cell(msgspec.structs.astuple(value))
        return []

    def blocks(self, value: Any) -> list[Block]:
        """Lays a value out by its shape, as a paragraph, a list or tables."""
        if is_record(value):
            return self.record(value)
        if not isinstance(value, tuple):
            return [paragraph(self.cell(value))]
        if not value or not is_record(value[0]) or len(value[0].__struct_fields__) == 1:
            return [item_list([self.cell(each) for each in value])]
        names = value[0].__struct_fields__
        if len(names) <= WIDEST_TABLE:
            rows = [[self.cell(getattr(each, name)) for name in names] for each in value]
            return [table([self.label(name) for name in names], rows)]
        return [block for each in value for block in self.record(each, titled=True)]

    def record(self, value: Any, *, titled: bool = False) -> list[Block]:
        fields = msgspec.structs.asdict(value)
        first = next(iter(fields))
        title = fields.pop(first) if titled and isinstance(fields[first], str) else ""
        tables = {name: each for name, each in fields.items() if isinstance(each, tuple) and any(map(is_record, each))}
        blocks = [heading(3, self.plan.phrases.get(OWN_WORDS + title) or self.name(title))] if title.strip() else []
        blocks.append(self.card((self.label(n), self.cell(each)) for n, each in fields.items() if n not in tables))
        for name, records in tables.items():
            blocks += [heading(4 if titled else 3, self.label(name)), *self.blocks(records)]
        return blocks

    def card(self, parts: Iterable[tuple[str, Cell]]) -> Block:
        return table([self.words("aspect"), self.words("finding")], [[self.fixed(name), cell] for name, cell in parts])

    def label(self, field: str) -> str:
        return worded(self.plan, label_of(field))


def resolved(drawn: Conclusion, earlier: Sequence[Conclusion], dossier: Dossier) -> Conclusion:
    """Replaces each premise that is a computed value by its calculation and its own premises."""
    computed = [each for each in earlier if each.id in drawn.premises and each.id[0] == "d"]
    ids = dict.fromkeys((*drawn.premises, *(id for each in computed for id in each.premises)))
    return replace(
        drawn,
        text=one_line(drawn.text),
        premises=tuple(id for id in ids if id in dossier.claims),
        derived=(*drawn.derived, *(derived for each in computed for derived in each.derived)),
    )


def is_record(value: object) -> bool:
    return isinstance(value, msgspec.Struct) and not isinstance(value, LEAVES)


def joined(cells: Sequence[Cell], separator: str) -> Cell:
    """Joins cells into one. Remarks go last, since a sentence with no marker would take that of the next."""
    marked = [sentence for cell in cells for sentence in cell if sentence.label]
    remarks = [sentence.text for cell in cells for sentence in cell if not sentence.label]
    text = "".join(each + (" " if each.endswith((".", "。", "?")) else separator) for each in remarks[:-1])
    return [*marked, *([Sentence.of(text + remarks[-1])] if remarks else [])]
