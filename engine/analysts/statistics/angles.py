"""Other ways to ask a section's question of a search engine."""

from collections import Counter
from collections.abc import Sequence

from engine.analysts.statistics.facets import facet_of
from engine.analysts.statistics.focus import synonyms
from engine.analysts.statistics.keywords import keywords, query_of, unique
from engine.analysts.statistics.leads import Finding
from engine.analysts.statistics.scoring import Scorer
from engine.reading.words import roots
from store.records.dossier import Dossier
from store.records.plan import Section


def new_angles(dossier: Dossier, section: Section, scorer: Scorer, findings: Sequence[Finding]) -> list[str]:
    """In fewer words, in the sources' own words and in other words. The option with the least evidence goes first."""
    focus, weights = scorer.focus, scorer.matcher.weights
    rare = sorted(focus.words, key=lambda word: -max((weights.get(root, 0) for root in roots(word)), default=0))
    core = rare[: max(1, min(3, len(rare) // 2))]
    if focus.one_fact:
        wordings = [core, [other for word in rare[:3] for other in synonyms(word)[:3]], rare[len(core) :]]
    else:
        learnt, facet = _learnt_words(dossier, scorer), facet_of(section)
        wordings = [
            core,
            [*core, *learnt[:2]],
            [*focus.words[:4], *learnt[:4]],
            [*core, *learnt[2:5]],
            rare[len(core) :],
        ]
        wordings += ([*core, *learnt[:1], facet.query],) if facet else ()
    thinnest = sorted(focus.options, key=lambda option: sum(f.weight**3 for f in findings if f.option == option))
    names = thinnest or [" ".join(focus.names[:2])]
    # The best-served option can wait a turn.
    order = sorted((n + 1.5 * (name == names[-1]), n, name) for n in range(len(wordings)) for name in names)
    return unique([query_of(name, *wordings[n]) for _, n, name in order if wordings[n]])


def _learnt_words(dossier: Dossier, scorer: Scorer) -> list[str]:
    """The subject's own words, as the quotes spell them. What one option's sources taught helps to find another's."""
    spelt = Counter(word.lower() for claim in dossier.claims.values() for word in keywords(claim.quotes[0].text))
    by_root = {found[0]: word for word, _ in reversed(spelt.most_common()) if (found := roots(word))}
    return [by_root[root] for root in scorer.vocabulary.companions if root in by_root]
