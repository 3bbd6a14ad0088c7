"""A plan from the words of a brief."""

import re
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from engine.analysts.statistics.facets import FACET_WEIGHT, facets_for
from engine.analysts.statistics.plan.classifying import category_of, is_one_fact, profile_of
from engine.analysts.statistics.plan.headings import BRACKETS, capitalised, heading_of, stripped
from engine.analysts.statistics.plan.options import listed_names, options_in, qualified_spans
from engine.analysts.statistics.plan.request import MOST_ASKS, Ask, asks_in, sentences_of
from engine.analysts.statistics.plan.topic import SUBJECT_WORDS, subject_words
from engine.analysts.statistics.text.keywords import keywords, query_of, unique, with_implied
from engine.analysts.statistics.text.language import language_of, wording, written_in
from engine.analysts.statistics.text.names import QUOTED, key, mentions, without
from engine.reading.cues import LANGUAGES, cue, has
from engine.reading.words import fold, word_count
from engine.report.formats.wording import without_wishes
from store.records.brief import Brief
from store.records.plan import Plan, Query, Section

PERIOD = re.compile(r"(?<![\d.])(?:19|20)\d\d(?![\d.]\d)")
JAPANESE_TOPIC = re.compile(r"^([ァ-ヺー・\u4e00-\u9fff]{2,12})(?:について|に関して|とは|$)")


@dataclass(frozen=True, slots=True)
class Draft:
    """A section before it has its id."""

    heading: str
    question: str
    words: list[str]
    weight: float = 1


def make_plan(brief: Brief, today: date) -> Plan:
    question = without_wishes(brief.question).strip()
    language = brief.language or language_of(question)
    asks = asks_in(question)
    options = options_in(asks[0].text) or next(filter(None, map(options_in, sentences_of(question)[:1])), ())
    added = _added_asks(brief)
    one_fact = not added and is_one_fact(question, (*options, *_names(question, options)), bool(options))
    asks = [Ask(question)] if one_fact else (asks + added)[:MOST_ASKS]
    main = asks[0].text
    names = _names(main, options)
    topic = keywords(with_implied(without(stripped(main), options)))
    subject = subject_words(
        with_implied(without(stripped(main), options)), names, with_implied(without(question, options))
    )
    category, profile = category_of(main, compares=bool(options), one_fact=one_fact), profile_of(question)
    title = heading_of(main) or question

    def part_of_title(aspect: str) -> str:
        return wording(language, "pair", subject=title.rstrip("?"), aspect=aspect)

    leaning = [word for word in subject if word not in topic]
    drafts = [Draft("" if one_fact else _aspect(main, options) or _plain_subject(title), main, [*leaning, *topic])]
    for ask in asks[1:]:
        own = keywords(without(stripped(ask.text), options))
        words = [*subject, *own]
        drafts.append(Draft(heading_of(ask.text), part_of_title(ask.text) if ask.listed else ask.text, words))
    if len(asks) == 1 and not one_fact:
        several = () if options else listed_names(BRACKETS.sub("", main))
        if len(several) > 2:
            shared = keywords(without(stripped(main), several))[:SUBJECT_WORDS]
            drafts += (Draft(name, f"{name}: {' '.join(shared)}", [name, *shared]) for name in several[: MOST_ASKS - 1])
        else:
            for n, facet in enumerate(facets_for(main, category, profile, language)):
                # Options seldom share their terms, so one search leaves a word out.
                common = [word for word in subject if not any(mentions(name, word) for name in names)]
                spared = min(common, key=len) if len(common) > 1 and options and n == 0 else ""
                words = [*(word for word in subject if word != spared), facet.query]
                drafts.append(Draft(facet.heading, part_of_title(facet.heading), words, FACET_WEIGHT))

    headings = [draft.heading or title for draft in drafts]
    drafts = [draft for n, draft in enumerate(drafts) if headings[n] not in headings[:n]]
    excluded = {fold(word) for word in keywords(brief.scope_out)} - {fold(word) for word in topic}
    periods = PERIOD.findall(without(main, (*options, *names)))
    sections = []
    queries: list[Query] = []
    for n, draft in enumerate(drafts, 1):
        sections.append(Section(f"s{n}", draft.heading or title, draft.question, draft.weight))
        words = [
            *(word for word in draft.words if fold(word) not in excluded),
            *(year for year in periods if year not in " ".join(draft.words)),
        ]
        texts = [query_of(option, *words, most=word_count(option) + 8) for option in options] or [query_of(*words)]
        texts = _opening_queries(question, texts, options, names, one_fact) if n == 1 else texts
        queries += (Query(f"s{n}", text) for text in unique(texts) or [draft.question])

    criteria = ["criterion", *(["criterion_options"] if options else []), "criterion_against"]
    return Plan(
        question=brief.question,
        today=today,
        language=language,
        title=title,
        slug=_slug([*options, *(subject if leaning or len(topic) > 8 else topic)], question)
        or (category if profile == "tool" else profile),
        sections=tuple(sections),
        queries=tuple(queries),
        category=category,
        complexity="simple" if one_fact and not options else "complex" if len(sections) >= 5 else "moderate",
        profile=profile,
        one_fact=one_fact,
        topics=tuple(subject),
        options=options,
        constraints=tuple(unique([*names, *periods])),
        criteria=(*brief.criteria, *(wording(language, name) for name in criteria)),
    )


def _added_asks(brief: Brief) -> list[Ask]:
    """What the user said beside the question. The recommended answers add nothing to search for."""
    stock = {wording(language, name) for language in LANGUAGES for name in ("scope_answer", "purpose_answer")}
    said = unique([*(item.answer for item in brief.clarifications if not item.assumed), brief.scope_in, *brief.notes])
    wanted = [text for text in said if text not in stock and keywords(text) and not has("exclusion", text)]
    return [Ask(ask.text, listed=True) for text in wanted for ask in asks_in(text)]


def _names(text: str, options: tuple[str, ...]) -> list[str]:
    asides = [aside.span() for aside in BRACKETS.finditer(text)]
    spans = [span for span in qualified_spans(text) if not any(start <= span[0] < end for start, end in asides)]
    # A lone capital at the very start is only the start of a sentence.
    found = [text[start:end] for start, end in spans if start or not text[:end].istitle() or " " in text[:end]]
    found += [(match[1] or match[2]).strip() for match in QUOTED.finditer(text)]
    found += JAPANESE_TOPIC.findall(text)
    return unique([name for name in found if not any(key(name) in key(option) for option in options)])


def _aspect(ask: str, options: tuple[str, ...]) -> str:
    """What the options are compared on: the stretch from the first keyword beside them to the last."""
    stretches = [part for part in re.split(r"\s{2,}", without(stripped(ask), options)) if keywords(part)]
    if not options or len(stretches) != 1:
        return ""
    words, stretch = keywords(stretches[0]), stretches[0]
    return capitalised(stretch[stretch.find(words[0]) : stretch.rfind(words[-1]) + len(words[-1])])


def _plain_subject(title: str) -> str:
    """The title without the words that make it a question, where it reads well so."""
    bare = cue("question_frame").sub("", title.rstrip("?")).strip()
    return capitalised(bare) if bare != title.rstrip("?") and keywords(bare) else title


def _opening_queries(
    question: str, texts: list[str], options: tuple[str, ...], names: list[str], one_fact: bool
) -> list[str]:
    """A name is also searched alone, since other words would draw pages about other things."""
    alone = [name for name in (*options, *names) if one_fact and (" " in name or name in options)]
    spans = [span for span in qualified_spans(question) if span[0]]
    for (start, end), (after, last) in pairwise(spans if one_fact else ()):
        # Lone capitals with only small words between them may be one title.
        if not keywords(question[end:after]) and " " not in question[start:end] + question[after:last]:
            alone.append(question[start:last])
    latin = [word for word in keywords(question) if word.isascii() and word[:2].isalpha()]
    english = (
        [query_of(*latin, most=6)] if len("".join(latin)) > 3 and written_in(question) in ("ja", "zh", "ko") else []
    )
    if options:
        return [*alone, *texts] if one_fact else [*texts, query_of(*options, texts[0]), *english]
    return [*texts, *alone, *english]


def _slug(words: list[str], question: str) -> str:
    found = re.findall(r"[a-z0-9]+", fold(" ".join(words)))
    if all(word.isdigit() for word in found):
        found = re.findall(r"[a-z][a-z0-9]+", fold(question))
    return "-".join(unique(found)[:5])[:60].strip("-")
