"""A pro forma in the report. Every figure is a derived value, which the gate computes again."""

from collections.abc import Callable

from engine.derived.values import derive
from engine.playbooks.checkers.cash_flows import Deal, Model, faults
from engine.playbooks.pen import Cell, Pen
from engine.report.tree import Block, heading, paragraph, table
from store.records.derived import Input

MOST_SWINGS = 8


def results(model: Model, pen: Pen) -> list[Block]:
    deal = model.deal
    baseline = pen.said("status_quo", option=pen.name(deal.status_quo.name))
    rows = [[baseline, pen.figure(model.present_value(deal.status_quo)), [], [], []]]
    for option in deal.options:
        gain, irr, payback = model.measures(option)
        paid = pen.figure(payback, model.years(payback))
        own = pen.figure(model.present_value(option))
        rows.append([pen.fixed(pen.name(option.name)), own, pen.figure(gain), pen.figure(irr, model.rates(irr)), paid])
    headers = [pen.words(key) for key in ("option", "npv", "gain", "irr", "payback")]
    return [table(headers, rows), paragraph(pen.said("results_reading", years=deal.years))]


def terms(model: Model, pen: Pen) -> list[Block]:
    def basis(given: Input) -> Cell:
        if given.quote is None:
            return pen.said(f"basis_{given.origin}")
        claim = next(claim for claim in pen.dossier.claims.values() if given.quote in claim.quotes)
        return pen.fact(claim.text, [claim.id])

    rows = [
        [
            pen.fixed(pen.name(given.label)),
            pen.figure(derive(given.name, given.name, [given], "", pen.dossier), given.written),
            basis(given),
        ]
        for given in model.inputs
    ]
    return [table([pen.words(key) for key in ("term", "value", "basis")], rows)]


def flows(model: Model, pen: Pen) -> list[Block]:
    deal = model.deal
    columns = {pen.name(option.name): model.flows(option) for option in (deal.status_quo, *deal.options)}
    columns |= {pen.words("difference", option=pen.name(o.name)): model.gain(o) for o in deal.options}
    rows = [
        [
            pen.fixed(str(year)),
            *(
                pen.figure(derive(name, f"at({f}, {year})", model.inputs, "", pen.dossier))
                for name, f in columns.items()
            ),
        ]
        for year in range(deal.years + 1)
    ]
    lines = [
        [
            pen.fixed(pen.name(option.name)),
            pen.fixed(pen.name(line.label)),
            pen.fixed("–".join(dict.fromkeys(map(str, (line.first_year, line.last_year))))),
            pen.formula(line.formula),
        ]
        for option in (deal.status_quo, *deal.options)
        for line in option.lines
    ]
    return [
        paragraph(pen.said("flows_reading", currency=model.currency or "—")),
        table([pen.words("year"), *columns], rows),
        table([pen.words(key) for key in ("option", "line", "year", "formula")], lines),
    ]


def sensitivity(model: Model, pen: Pen) -> list[Block]:
    blocks = [paragraph(pen.said("sensitivity_reading"))]
    for option in model.deal.options:
        rows = [
            [pen.fixed(pen.name(given.label)), pen.figure(down), pen.figure(up)]
            for given, down, up in model.sensitivity(option)[:MOST_SWINGS]
        ]
        blocks += [heading(3, pen.name(option.name))] if len(model.deal.options) > 1 else []
        blocks.append(table([pen.words(key) for key in ("term", "tenth_lower", "tenth_higher")], rows))
    return blocks


def if_sound(show: Callable[[Model, Pen], list[Block]]) -> Callable[[Deal, Pen], list[Block]]:
    return lambda deal, pen: [] if any(faults(deal, pen.dossier)) else show(Model.of(deal, pen.dossier), pen)


PARTS = {show.__name__: if_sound(show) for show in (results, terms, flows, sensitivity)}
