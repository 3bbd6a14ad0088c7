"""A plan from the words of a brief."""

import re
from dataclasses import dataclass
from datetime import date

from engine.analysts.statistics.plan.clarifying import asks_beside, narrowed
from engine.analysts.statistics.plan.classifying import category_of, is_one_fact, profile_of
from engine.analysts.statistics.plan.headings import aspect_of, heading_of, plain_subject, stripped
from engine.analysts.statistics.plan.options import listed_names, names_beside, options_in
from engine.analysts.statistics.plan.queries import opening_queries
from engine.analysts.statistics.plan.request import MOST_ASKS, Ask, asks_in, sentences_of
from engine.analysts.statistics.plan.topic import SUBJECT_WORDS, subject_words
from engine.exports.requests import without_format_request
from engine.text.cues import cue
from engine.text.facets import FACET_WEIGHT, facets_for
from engine.text.keywords import keywords, query_of, unique, with_implied
from engine.text.language import language_of, wording
from engine.text.names import BRACKETS, without
from engine.text.words import fold, word_count
from store.records.brief import Brief
from store.records.plan import Category, Plan, Profile, Query, Section

PERIOD = re.compile(r"(?<![\d.])(?:19|20)\d\d(?![\d.]\d)")
QUERY_WORDS = 8  # Beside the name of an option.


@dataclass(frozen=True, slots=True)
class ParsedBrief:
    """A brief, taken apart."""

    text: str
    language: str
    title: str
    asks: list[Ask]  # The main one first.
    options: tuple[str, ...]
    names: list[str]  # Other than the options.
    topic: list[str]  # All keywords of the main ask.
    subject: list[str]  # The few that every query keeps.
    one_fact: bool
    category: Category
    profile: Profile

    @property
    def main(self) -> str:
        return self.asks[0].text


@dataclass(frozen=True, slots=True)
class DraftSection:
    """A section before it has its id."""

    heading: str
    question: str
    words: list[str]
    weight: float = 1


def make_plan(brief: Brief, today: date) -> Plan:
    request = _request_in(brief)
    options, drafts = request.options, _drafts(request)
    periods = PERIOD.findall(without(request.main, (*options, *request.names)))
    ruled_out = set(map(fold, keywords(brief.scope_out))) - set(map(fold, request.topic))
    sections, queries = [], []
    for n, draft in enumerate(drafts, 1):
        words = [word for word in draft.words if fold(word) not in ruled_out]
        words += [year for year in periods if year not in " ".join(draft.words)]
        texts = [query_of(option, *words, most=word_count(option) + QUERY_WORDS) for option in options]
        texts = texts or [query_of(*words)]
        if n == 1:
            texts = opening_queries(request.text, texts, options, request.names, one_fact=request.one_fact)
        sections.append(Section(f"s{n}", draft.heading, draft.question, draft.weight))
        queries += [Query(f"s{n}", text) for text in unique(texts) or [draft.question]]
    criteria = ["criterion", *(["criterion_options"] if options else []), "criterion_against"]
    return Plan(
        question=brief.question,
        today=today,
        language=request.language,
        title=request.title,
        slug=_slug(request),
        sections=tuple(sections),
        queries=tuple(queries),
        category=request.category,
        complexity="simple" if request.one_fact and not options else "complex" if len(sections) >= 5 else "moderate",
        profile=request.profile,
        one_fact=request.one_fact,
        topics=tuple(request.subject),
        options=options,
        constraints=tuple(unique([*request.names, *periods])),
        criteria=(*brief.criteria, *(wording(request.language, name) for name in criteria)),
    )


def _request_in(brief: Brief) -> ParsedBrief:
    text = without_format_request(brief.question).strip()
    language = brief.language or language_of(text)
    asks, added = asks_in(text), asks_beside(brief)
    options = options_in(asks[0].text) or options_in("".join(sentences_of(text)[:1]))
    one_fact = not added and is_one_fact(text, (*options, *names_beside(text, options)), compares=bool(options))
    asks = [Ask(text)] if one_fact else narrowed(brief, asks, added, language)[:MOST_ASKS]
    main = asks[0].text
    names, asked = names_beside(main, options), with_implied(without(stripped(main), options))
    category = category_of(main, compares=bool(options), one_fact=one_fact)

    def subject_of(part: str) -> str:
        bare = with_implied(without(part, options))
        return cue("choosing").sub("", bare) if category == "product" else bare

    return ParsedBrief(
        text=text,
        language=language,
        title=heading_of(main) or text,
        asks=asks,
        options=options,
        names=names,
        topic=keywords(asked),
        subject=subject_words(subject_of(stripped(main)), names, subject_of(text)),
        one_fact=one_fact,
        category=category,
        profile=profile_of(text),
    )


def _drafts(request: ParsedBrief) -> list[DraftSection]:
    """A section for each ask. A lone broad ask gets more: one for each name that it lists, or else for its facets."""
    main, options, subject = request.main, request.options, request.subject

    def under_title(aspect: str) -> str:
        return wording(request.language, "pair", subject=request.title.rstrip("?"), aspect=aspect)

    heading = request.title if request.one_fact else aspect_of(main, options) or plain_subject(request.title)
    drafts = [DraftSection(heading, main, [*(word for word in subject if word not in request.topic), *request.topic])]
    for ask in request.asks[1:]:
        words = [*subject, *keywords(without(stripped(ask.text), options))]
        question = under_title(ask.text) if ask.listed else ask.text
        drafts.append(DraftSection(heading_of(ask.text) or request.title, question, words))
    if len(request.asks) == 1 and not request.one_fact:
        listed = () if options else listed_names(BRACKETS.sub("", main))
        if len(listed) > 2:
            shared = keywords(without(stripped(main), listed))[:SUBJECT_WORDS]
            drafts += [
                DraftSection(name, f"{name}: {' '.join(shared)}", [name, *shared]) for name in listed[: MOST_ASKS - 1]
            ]
        else:
            for facet in facets_for(main, request.category, request.profile, request.language):
                drafts.append(
                    DraftSection(facet.heading, under_title(facet.heading), [*subject, facet.query], FACET_WEIGHT)
                )
    headings = [draft.heading for draft in drafts]
    return [draft for n, draft in enumerate(drafts) if draft.heading not in headings[:n]]


def _slug(request: ParsedBrief) -> str:
    """A file name in ASCII. A request with no Latin letters is named for its kind."""
    short = len(request.topic) <= QUERY_WORDS and set(request.subject) <= set(request.topic)
    found = re.findall(r"[a-z0-9]+", fold(" ".join([*request.options, *(request.topic if short else request.subject)])))
    if all(word.isdigit() for word in found):
        found = re.findall(r"[a-z][a-z0-9]+", fold(request.text))
    kind = request.category if request.profile == "tool" else request.profile
    return "-".join(unique(found)[:5])[:60].strip("-") or kind
