"""A plan from the words of a brief."""

import re
from datetime import date

from engine.analysts.statistics.facets import facets_for
from engine.analysts.statistics.keywords import keywords, query_of, unique
from engine.analysts.statistics.language import built_in, language_of, wording
from engine.analysts.statistics.names import QUOTED, key, mentions, without
from engine.analysts.statistics.options import options_in, qualified_spans
from engine.analysts.statistics.request import MOST_ASKS, Ask, asks_in, capitalised, heading_of, sentences_of, stripped
from engine.reading.cues import cue, has
from engine.reading.words import UNSPACED_RUN, fold, word_count
from store.records.brief import Brief
from store.records.plan import Category, Plan, Profile, Query, Section

CUED: tuple[Category, ...] = ("fact-check", "how-to", "product", "explainer")
PROFILES: tuple[Profile, ...] = ("market", "policy", "trend", "strategy")
PERIOD = re.compile(r"(?<![\d.])(?:19|20)\d\d(?![\d.]\d)")
SUBJECT_WORDS = 5
ONE_FACT_WORDS = 45


def make_plan(brief: Brief, today: date) -> Plan:
    question = brief.question.strip()
    language = brief.language or language_of(question)
    options = next(filter(None, map(options_in, sentences_of(question)[:2])), ())
    one_fact = _is_one_fact(question, options)
    asks = [Ask(question)] if one_fact else asks_in(question)
    asks = (asks + _added_asks(brief))[:MOST_ASKS]
    one_fact = one_fact and len(asks) == 1
    category = _category(asks[0].text, options, one_fact)
    profile = _profile(question)
    names = _names(asks[0].text, options)
    excluded = {fold(word) for word in keywords(brief.scope_out)} - {fold(word) for word in keywords(asks[0].text)}
    topic = keywords(without(stripped(asks[0].text), options))
    subject = " ".join(_most_telling(topic, names, question))
    title = heading_of(asks[0].text)

    sections: list[Section] = []
    queries: list[Query] = []

    def add(heading: str, asked: str, words: str, weight: float = 1) -> None:
        section = Section(f"s{len(sections) + 1}", heading, asked, weight)
        sections.append(section)
        words = " ".join(word for word in words.split() if fold(word) not in excluded)
        texts = [query_of(option, words, most=20) for option in options] or [query_of(words) or asked]
        if len(sections) == 1:
            texts = _opening_queries(texts, options, names, words, one_fact)
        queries.extend(Query(section.id, text) for text in unique(texts))

    first_heading = (_aspect(asks[0].text, options) if options else "") or title
    add(first_heading, asks[0].text, " ".join(topic))
    for ask in asks[1:]:
        heading = heading_of(ask.text)
        asked = wording(language, "pair", subject=title.rstrip("?"), aspect=ask.text) if ask.listed else ask.text
        add(heading, asked, query_of(subject, *keywords(without(stripped(ask.text), options))[:7]))
    if len(asks) == 1 and not one_fact:
        for facet in facets_for(category, profile, language):
            asked = wording(language, "pair", subject=title.rstrip("?"), aspect=facet.heading)
            add(facet.heading, asked, query_of(subject, facet.query), weight=0.5)
    latin = [word for word in keywords(question) if word.isascii()]
    if not question.isascii() and built_in(language) != "en" and any(word[0].isalpha() for word in latin):
        queries.append(Query("s1", query_of(*latin, most=6)))

    criteria = ["criterion", *(["criterion_options"] if options else []), "criterion_against"]
    return Plan(
        question=brief.question,
        today=today,
        language=language,
        title=title,
        slug=_slug([*options, *topic], question),
        sections=tuple(sections),
        queries=tuple(dict.fromkeys(queries)),
        category=category,
        complexity="simple" if one_fact and not options else "complex" if len(sections) >= 5 else "moderate",
        profile=profile,
        one_fact=one_fact,
        topics=tuple(subject.split()),
        options=options,
        constraints=tuple(unique([*names, *PERIOD.findall(without(asks[0].text, (*options, *names)))])),
        criteria=(*brief.criteria, *(wording(language, name) for name in criteria)),
    )


def _is_one_fact(question: str, options: tuple[str, ...]) -> bool:
    bare = without(question, (*options, *(name for name in _names(question, options) if " " in name)))
    several = len(re.findall(r"[?？]", bare)) > 1 or len(sentences_of(bare)) > 2 or re.search(r", and \w+ ", bare)
    if several or word_count(question) > ONE_FACT_WORDS or has("open_ended", bare) or has("fact-check", bare):
        return False
    if has("how-to", bare) or (options and has("comparison", bare) and not has("one_fact", bare)):
        return False
    defines = re.fullmatch(
        r"(?i)what is (?!the )(?:\S+ ?){1,4}|.{1,20}とは(?:何|なに|なん)?(?:ですか|か)?[？?。]?", question
    )
    return has("one_fact", bare) and not defines


def _added_asks(brief: Brief) -> list[Ask]:
    """What the user said beside the question. An assumed answer adds nothing to search for."""
    recommended = {
        wording(language, name) for language in ("en", "ja", "zh") for name in ("scope_answer", "purpose_answer")
    }
    answers = [item.answer for item in brief.clarifications if not item.assumed]
    said = unique([*answers, brief.scope_in, *brief.notes])
    wanted = [text for text in said if text not in recommended and keywords(text) and not has("exclusion", text)]
    return [Ask(ask.text, listed=True) for text in wanted for ask in asks_in(text)]


def _category(ask: str, options: tuple[str, ...], one_fact: bool) -> Category:
    if options:
        return "comparison"
    return "factual" if one_fact else next((category for category in CUED if has(category, ask)), "factual")


def _profile(question: str) -> Profile:
    counts = {profile: len(cue(profile).findall(question)) for profile in PROFILES}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else "tool"


def _names(text: str, options: tuple[str, ...]) -> list[str]:
    spans = qualified_spans(text)
    # A lone capital at the very start is only the start of a sentence.
    found = [text[start:end] for start, end in spans if start or not text[:end].istitle() or " " in text[:end]]
    found += [(match[1] or match[2]).strip() for match in QUOTED.finditer(text)]
    return unique([name for name in found if not any(key(name) in key(option) for option in options)])


def _most_telling(words: list[str], names: list[str], question: str) -> list[str]:
    """The few words that every query keeps: names, then words that the request repeats, in their order."""
    named = " ".join(names)
    ranked = sorted(words, key=lambda word: (not mentions(named, word), -min(mentions(question, word), 3)))
    kept = ranked[: 3 if UNSPACED_RUN.search(question) else SUBJECT_WORDS]
    return [word for word in words if word in kept]


def _aspect(ask: str, options: tuple[str, ...]) -> str:
    """What the options are compared on: the stretch from the first keyword after them to the last."""
    stretches = [part for part in without(stripped(ask), options).split("  ") if keywords(part)]
    if len(stretches) != 1:
        return ""
    words, stretch = keywords(stretches[0]), stretches[0]
    return capitalised(stretch[stretch.find(words[0]) : stretch.rfind(words[-1]) + len(words[-1])])


def _opening_queries(
    texts: list[str], options: tuple[str, ...], names: list[str], words: str, one_fact: bool
) -> list[str]:
    """A long name is also searched alone, since the other words would draw pages about other things."""
    alone = [name for name in (*options, *names) if one_fact and (" " in name or name in options)]
    if options:
        return [*alone, *texts] if one_fact else [*texts, query_of(*options, words)]
    return [*texts, *alone]


def _slug(words: list[str], question: str) -> str:
    found = re.findall(r"[a-z0-9]+", fold(" ".join(words))) or re.findall(r"[a-z][a-z0-9]+", fold(question))
    return "-".join(unique(found)[:5])[:60].strip("-") or "report"
