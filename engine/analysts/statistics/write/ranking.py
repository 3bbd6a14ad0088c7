"""The claims of a run as quotes, best first and with no repeats."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from engine.analysts.statistics.pick.picking import reweighed
from engine.analysts.statistics.write.items import Item, item_of
from engine.text.facets import claims_for, sharing_with
from engine.text.names import mentions
from engine.text.synonyms import commonplace
from store.records.dossier import Dossier

IDENTIFIER = re.compile(r"[A-Za-z]\w*_\w+", re.ASCII)
NEARBY = 400  # Characters.
# Of a good quote. Below that, a quote would only be padding; and only a close match bears on a thesis.
WEAKEST, WEAKEST_ON_A_THESIS = 0.42, 0.55
BONUS = 1.08  # For a quote that is verified, and for one that names its option.


def ranked_items(dossier: Dossier) -> list[Item]:
    """A quote loses rank for what it shares with those above it, and goes if it only repeats one."""
    plan, worth = dossier.plan, reweighed(dossier)
    waiting = [item_of(claim, dossier) for claim in dossier.claims.values() if claim.quotes]
    if plan.one_fact:
        waiting = _on_the_identifier(waiting, plan.question)
    else:
        weakest = WEAKEST_ON_A_THESIS if plan.category == "fact-check" else WEAKEST
        waiting = [item for item in _with_standing(waiting, worth, dossier) if item.standing >= weakest]
        for item, centrality in zip(waiting, _centrality(waiting), strict=True):
            worth[item.claim.id] *= (0.85 + 0.15 * centrality) * (
                BONUS if mentions(item.text, item.claim.option) else 1
            )
    for item in waiting:
        worth[item.claim.id] *= BONUS if item.claim.basis == "VERIFIED" else 1
    ranked: list[Item] = []
    while waiting:
        best = max(waiting, key=lambda item: worth[item.claim.id])
        ranked.append(best)
        waiting = [item for item in waiting if item is not best and not item.repeats(best)]
        for item in () if plan.one_fact else waiting:
            worth[item.claim.id] *= 1 - 0.4 * max(0, item.overlap(best) - 0.35) - 0.02 * (item.source == best.source)
    return ranked


def _with_standing(items: Sequence[Item], worth: dict[str, float], dossier: Dossier) -> list[Item]:
    """Each beside the best four on its subject and option, since the very best may be a fluke."""
    plan = dossier.plan
    rivals = {section.id: claims_for(dossier, sharing_with(plan, section)[0]) for section in plan.sections}

    def standing(item: Item) -> float:
        own = [worth[rival.id] for rival in rivals.get(item.claim.section, ()) if rival.option == item.claim.option]
        best = sorted(own, reverse=True)[:4]
        return worth[item.claim.id] * len(best) / sum(best) if sum(best) else 1

    return [replace(item, standing=standing(item)) for item in items]


def _on_the_identifier(items: list[Item], question: str) -> list[Item]:
    """A name such as max_connections is exact: a quote on max_workers is no runner-up, but a wrong answer."""
    if len(names := set(IDENTIFIER.findall(question))) != 1:
        return items
    name = names.pop()
    defining = [item for item in items if item.frame and mentions(item.frame[-1], name)]
    near = (item.page.text[max(0, item.start - NEARBY) : item.claim.quotes[0].end + NEARBY] for item in items)
    return defining or [item for item, around in zip(items, near, strict=True) if mentions(around, name)] or items


def _centrality(items: Sequence[Item]) -> list[float]:
    """From 0 to 1: how much of each quote's wording the other sources share."""
    users: dict[str, dict[int, float]] = {}
    for item in sorted(items, key=lambda item: item.claim.weight):
        for word in item.words - commonplace():
            users.setdefault(word, {})[item.source] = item.claim.weight
    shares = [
        math.fsum(math.log1p(math.fsum(users[w].values()) - users[w][item.source]) for w in item.words if w in users)
        / math.pow(len(item.words) + 2, 0.9)
        for item in items
    ]
    return [share / (max(shares) or 1) for share in shares]
