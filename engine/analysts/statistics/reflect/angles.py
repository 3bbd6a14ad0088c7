"""Other ways to ask a section's question of a search engine."""

from collections import Counter
from collections.abc import Sequence

from engine.analysts.statistics.pick.leads import LeadSource
from engine.analysts.statistics.pick.scoring import Scorer
from engine.retrieval.page_index import page_index
from engine.text.cues import has
from engine.text.facets import facet_of
from engine.text.keywords import keywords, query_of, unique
from engine.text.names import WORD
from engine.text.synonyms import commonplace, synonyms
from engine.text.words import roots
from store.records.dossier import Dossier
from store.records.plan import Section


def new_angles(dossier: Dossier, section: Section, scorer: Scorer, findings: Sequence[LeadSource]) -> list[str]:
    """In fewer words, in the sources' own words and in other words. The option with the least evidence goes first."""
    focus, wordings = scorer.focus, _wordings(dossier, section, scorer)
    thinnest = sorted(focus.options, key=lambda option: sum(f.weight**3 for f in findings if f.option == option))
    anchor = [topic for topic in dossier.plan.topics[:1] if not topic.isascii()]  # Unspaced scripts have no capitals.
    names = thinnest or [" ".join(focus.names[:2] or anchor)]
    # The best-served option can wait a turn.
    order = sorted((n + 1.5 * (name == names[-1]), n, name) for n in range(len(wordings)) for name in names)
    return unique([query_of(name, *wordings[n]) for _, n, name in order if wordings[n]])


def _wordings(dossier: Dossier, section: Section, scorer: Scorer) -> list[list[str]]:
    focus, weights = scorer.focus, scorer.matcher.weights
    rare = sorted(focus.words, key=lambda word: -max((weights.get(root, 0) for root in roots(word)), default=0))
    # The rarer half of the words. Options seldom share their terms, so a comparison may try a single one.
    core = rare[: min(3, max(1 if focus.options or focus.one_fact else 2, len(rare) // 2))]
    rarest = "".join(roots(core[0])[-1:]) if core else ""
    core = [w for w in focus.words if w in core or any(scorer.matcher.go_together(rarest, root) for root in roots(w))]
    if focus.one_fact:
        return [core, [other for word in rare[:3] for other in synonyms(word)[:3]], rare[len(core) :]]
    learnt, facet = _learnt_words(dossier, scorer), facet_of(section)
    return [
        [*core, *_title_words(dossier, scorer, rare)[:3]],
        [*core, *learnt[:2]],
        core,
        [*focus.words[:4], *learnt[:4]],
        [*core, *learnt[2:5]],
        [*core, *learnt[:1], facet.query] if facet else [],
        rare[:1] if focus.options else [],
    ]


def _learnt_words(dossier: Dossier, scorer: Scorer) -> list[str]:
    """The subject's own words, as the quotes spell them. What one option's sources taught helps to find another's."""
    spelt = Counter(word.lower() for claim in dossier.claims.values() for word in WORD.findall(claim.quotes[0].text))
    by_root = {found[0]: word for word, _ in reversed(spelt.most_common()) if len(found := roots(word)) == 1}
    return [by_root[root] for root in scorer.vocabulary.companions if root in by_root]


def _title_words(dossier: Dossier, scorer: Scorer, core: list[str]) -> list[str]:
    """What stands beside the question's main word in titles and headings is the sources' name for the subject."""
    wanted = set(roots(" ".join(core[:1])))
    worth: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    cited = {claim.quotes[0].source for claim in dossier.claims.values()}
    for source in dossier.sources.values():
        if source.number not in cited and scorer.matcher.names_it(source.page.title) < 0.3:
            continue
        paths = page_index(source.page.text).in_headings
        lines = dict.fromkeys((path[-1] for path in paths if path), 1) | {source.page.title: 3}
        for line, weight in lines.items():
            if wanted.isdisjoint(roots(line)):
                continue
            words = [word for word in keywords(line) if word.isalpha() and len(word) > 2]
            places = [n for n, word in enumerate(words) if wanted & set(roots(word))]
            for word in (word for n in places for word in words[max(0, n - 1) : n + 2]):
                root = "".join(roots(word))
                if root not in scorer.vocabulary.asked and root not in commonplace() and not has("not_a_lead", word):
                    worth[root] += weight + (root in scorer.vocabulary.companions)
                    spelling.setdefault(root, word.lower())
    return [spelling[root] for root, count in worth.most_common() if count > 1]
