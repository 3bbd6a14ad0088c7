"""Questions in two steps, such as where a film's director was born: the first page names whom the second is about."""

from collections.abc import Sequence

from engine.retrieval import Ranker
from engine.text.dates import month_number
from engine.text.keywords import keywords
from engine.text.names import (
    SAME_THING,
    is_entry_for,
    key,
    likeness,
    mentions,
    name_spans,
    subject_of,
    subjects_of,
    without,
)
from engine.text.passages import passages, passages_in
from store.records.dossier import Dossier
from store.records.evidence import Page
from store.records.plan import Plan

FIRST_PASSAGES, CLOSEST_STRETCHES, WORDS_BEFORE = 20, 3, 4
LINKS = 6  # The pages that all of a question's entries lead to.
ONE_WORD = 0.3  # What a lone word loses to a full name, as it is more often an adjective or a country.
OWN_KIND_CHARS = 100  # An entry first says what it is, such as a film. That word of the question leads nowhere.


def entries_in(plan: Plan, pages: Sequence[Page]) -> dict[int, str]:
    """The pages that are the entry for a name in the question, each with its option. Of namesakes, the closest."""
    found = {n: "" for n, page in enumerate(pages) if " " in page.title and mentions(plan.question, page.title)}
    found = {n: "" for n in found if key(pages[n].title) in key(plan.question)}
    named = subjects_of(plan.question)  # "Place of birth" is a title, and no name.
    found = {n: "" for n in found if not named or any(mentions(pages[n].title, name) for name in named)}
    for name in (*plan.options, *plan.constraints):
        best = max(range(len(pages)), key=lambda n: likeness(pages[n].title, name), default=None)
        if best is not None and likeness(pages[best].title, name) >= SAME_THING:
            found[best] = name if name in plan.options else found.get(best, "")
    return found


def names_led_to(ranker: Ranker, plan: Plan, page: Page) -> list[str]:
    """The names on an entry's page, first those whose few words before them are closest to what is asked."""
    asked = " ".join(keywords(without(plan.question, (*plan.options, *plan.constraints, subject_of(page.title)))))
    named: list[tuple[str, str]] = []
    for text in telling_passages(ranker, asked or plan.question, page):
        before, last = "", 0
        # A sentence's first word has its capital anyway, as in "Directed by".
        for start, end in (span for span in name_spans(text) if span[0] or " " in text[: span[1]]):
            between, last = text[last:start].split(), end
            # In "by A and B", what stands before A stands before B too.
            name, before = text[start:end], " ".join(between[-WORDS_BEFORE:]) if keywords(" ".join(between)) else before
            if (
                before
                and likeness(page.title, name) < SAME_THING
                and not mentions(plan.question, name)
                and not month_number(name.lstrip("0123456789 ").partition(" ")[0])
            ):
                named.append((name, before))
    near = ranker.closeness(asked or plan.question, [before for _, before in named])
    # The last word before a name tells most: "directed by" is for the director.
    cues = [(keywords(before) or [before])[-1].lower() for _, before in named]
    by_word = [ranker.closeness(word, cues) for word in asked.split() if word not in page.text[:OWN_KIND_CHARS].split()]
    near = [whole + max((each[n] for each in by_word), default=0) for n, whole in enumerate(near)]
    order = sorted(range(len(named)), key=lambda n: ONE_WORD * (" " not in named[n][0]) - near[n])
    parts = {word for name, _ in named if " " in name for word in name.replace(",", "").split()}
    return list(dict.fromkeys(named[n][0] for n in order if named[n][0] not in parts))


def telling_passages(ranker: Ranker, asked: str, page: Page) -> list[str]:
    """An entry's first sentences and, if it is long, those that are closest to what is asked."""
    every = passages(page.text)
    best = ranker.rank(asked, [page], candidates=30, reranked=0) if len(every) > FIRST_PASSAGES else []
    spans = [(each.stretch.start, each.stretch.end) for each in best[:CLOSEST_STRETCHES]]
    close = (passage for span in spans for passage in passages_in(page.text, *span))
    return [passage.text for passage in dict.fromkeys([*every[:FIRST_PASSAGES], *close])]


def chained_pages(ranker: Ranker, dossier: Dossier, pages: Sequence[Page]) -> dict[int, str]:
    """Of these pages, the entries and then those that an entry leads to, each with its option."""
    known = [*pages, *(source.page for source in dossier.sources.values() if source.page not in pages)]
    entries, led = entries_in(dossier.plan, known), []
    for n, option in entries.items():
        for place, name in enumerate(names_led_to(ranker, dossier.plan, known[n])):
            fit = {m: is_entry_for(page.title, page.text, name) for m, page in enumerate(pages)}
            fits = {m: fit[m] for m in fit if fit[m] >= SAME_THING}
            led += [(place, max(fits, key=fits.__getitem__), option)] if fits else []
    chain = {n: option for n, option in entries.items() if n < len(pages)}
    for _, n, option in sorted(led)[:LINKS]:
        chain.setdefault(n, option)
    return chain
