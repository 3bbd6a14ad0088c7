"""A pro forma in the report. Every figure is a derived value, which the gate computes again."""

from collections.abc import Callable

from engine.derived.values import derive
from engine.playbooks.checkers.cash_flows import Deal, DealFormulas, Option, faults
from engine.playbooks.exhibit_writer import Cell, ExhibitWriter
from engine.report.tree import Block, heading, paragraph, table
from store.records.derived import Input

MOST_SWINGS = 8


def results(model: DealFormulas, writer: ExhibitWriter) -> list[Block]:
    deal = model.deal
    baseline = writer.said("status_quo", option=writer.name(deal.status_quo.name))
    rows = [[baseline, writer.figure(model.present_value(deal.status_quo)), [], [], []]]
    for option in deal.options:
        gain, irr, payback = model.measures(option)
        paid = writer.figure(payback, model.years(payback))
        own = writer.figure(model.present_value(option))
        rows.append(
            [
                writer.fixed(writer.name(option.name)),
                own,
                writer.figure(gain),
                writer.figure(irr, model.rates(irr)),
                paid,
            ]
        )
    headers = [writer.words(key) for key in ("option", "npv", "gain", "irr", "payback")]
    return [table(headers, rows), paragraph(writer.said("results_reading", years=deal.years))]


def terms(model: DealFormulas, writer: ExhibitWriter) -> list[Block]:
    def basis(given: Input) -> Cell:
        if given.quote is None:
            return writer.said(f"basis_{given.origin}")
        claim = next(claim for claim in writer.dossier.claims.values() if given.quote in claim.quotes)
        return writer.fact(claim.text, [claim.id])

    rows = [
        [
            writer.fixed(writer.name(given.label)),
            writer.figure(derive(given.name, given.name, [given], "", writer.dossier), given.written),
            basis(given),
        ]
        for given in model.inputs
    ]
    return [table([writer.words(key) for key in ("term", "value", "basis")], rows)]


def flows(model: DealFormulas, writer: ExhibitWriter) -> list[Block]:
    deal = model.deal
    columns = {writer.name(option.name): model.flows(option) for option in (deal.status_quo, *deal.options)}
    columns |= {writer.words("difference", option=writer.name(o.name)): model.gain(o) for o in deal.options}
    rows = [
        [
            writer.fixed(str(year)),
            *(
                writer.figure(derive(name, f"at({f}, {year})", model.inputs, "", writer.dossier))
                for name, f in columns.items()
            ),
        ]
        for year in range(deal.years + 1)
    ]
    lines = [
        [
            writer.fixed(writer.name(option.name)),
            writer.fixed(writer.name(line.label)),
            writer.fixed("–".join(dict.fromkeys(map(str, (line.first_year, line.last_year))))),
            writer.formula(line.formula),
        ]
        for option in (deal.status_quo, *deal.options)
        for line in option.lines
    ]
    return [
        paragraph(writer.said("flows_reading", currency=model.currency or "—")),
        table([writer.words("year"), *columns], rows),
        table([writer.words(key) for key in ("option", "line", "year", "formula")], lines),
    ]


def sensitivity(model: DealFormulas, writer: ExhibitWriter) -> list[Block]:
    def break_even(option: Option, given: Input) -> Cell:
        derived = model.break_even(option, given)
        return writer.figure(derived, derived.shown or writer.words("break_even_none"))

    blocks = [paragraph([*writer.said("sensitivity_reading"), *writer.said("break_even_reading")])]
    for option in model.deal.options:
        rows = [
            [writer.fixed(writer.name(given.label)), writer.figure(down), writer.figure(up), break_even(option, given)]
            for given, down, up in model.sensitivity(option)[:MOST_SWINGS]
        ]
        blocks += [heading(3, writer.name(option.name))] if len(model.deal.options) > 1 else []
        blocks.append(table([writer.words(key) for key in ("term", "tenth_lower", "tenth_higher", "break_even")], rows))
    return blocks


def if_sound(
    show: Callable[[DealFormulas, ExhibitWriter], list[Block]],
) -> Callable[[Deal, ExhibitWriter], list[Block]]:
    return lambda deal, writer: (
        [] if any(faults(deal, writer.dossier)) else show(DealFormulas.of(deal, writer.dossier), writer)
    )


PARTS = {show.__name__: if_sound(show) for show in (results, terms, flows, sensitivity)}
