"""A plan from the words of a brief."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from engine.analysts.quoting.plan.clarifying import asks_beside, narrowed
from engine.analysts.quoting.plan.classifying import category_of, is_one_fact
from engine.analysts.quoting.plan.headings import aspect_of, heading_of, stripped
from engine.analysts.quoting.plan.options import names_beside, options_in, qualified_spans
from engine.analysts.quoting.plan.request import MOST_ASKS, Ask, asks_in, sentences_of
from engine.analysts.quoting.plan.topic import subject_words
from engine.exports.requests import without_format_request
from engine.text.cues import has
from engine.text.keywords import asks_for_all, exclusions_in, keywords, query_of, unique
from engine.text.language import language_of, wording, written_in
from engine.text.names import mentions, subjects_of, without
from engine.text.words import UNSPACED_RUN, fold, word_count
from store.records.brief import Brief
from store.records.plan import Plan, Query, Section

PERIOD = re.compile(r"(?<![\d.])(?:19|20)\d\d(?![\d.]\d)")
SHORT_REQUEST = 40  # Words. All of a request this short is its question, background and all.
LONGEST_QUERY = 20  # Words. Up to this, the user's own sentence is the query.
QUERY_WORDS = 8  # Keywords of a longer one.


def make_plan(brief: Brief, today: date) -> Plan:
    text, left_out = exclusions_in(without_format_request(brief.question).strip())
    text = text or brief.question
    left_out += (name for note in (*brief.notes, brief.scope_in) for name in exclusions_in(note)[1])
    left_out += filter(None, map(str.strip, re.split("[,;]", brief.scope_out)))
    language, asks, added = brief.language or language_of(text), asks_in(text), asks_beside(brief)
    options = options_in(asks[0].text) or options_in("".join(sentences_of(text)[:1]))
    one_fact = not added and is_one_fact(text, (*options, *names_beside(text, options)), compares=bool(options))
    if one_fact or (len(asks) == 1 and word_count(text) <= SHORT_REQUEST and not has("persona", text)):
        terms = asks[0].terms if len(asks) == 1 and text.endswith(asks[0].terms) else ""
        asks = [Ask(text.removesuffix(terms).strip(), terms=terms)]
    asks = narrowed(brief, asks, added, language)[:MOST_ASKS]
    main, title = asks[0].text, heading_of(asks[0].text) or text
    names = names_beside(main, options)
    subject = subject_words(without(stripped(main), options), names, text)
    parts = [(title if one_fact else aspect_of(main, options) or title, main)]
    parts += ((heading_of(ask.text) or title, in_its_setting(ask, [*options, *subject], language)) for ask in asks[1:])
    if len(parts) > 1 and main.rstrip().endswith((":", "：")):  # It only leads into its list.
        parts = parts[1:]
    parts = [part for n, part in enumerate(parts) if all(part[0] != heading for heading, _ in parts[:n])]
    sections = [Section(f"s{n}", *part) for n, part in enumerate(parts, 1)]
    queries = [Query(each.id, query) for each in sections for query in queries_for(each.question, options)]
    if sections[0].question == main:
        alone = [*options, *(name for name in names if " " in name), *titles_in(text)] if one_fact else []
        more = (Query("s1", query) for query in (*alone, *in_english(text)))
        queries = [*more, *queries] if one_fact and options else [*queries, *more]
    in_full = {ask.text: f"{ask.text} {ask.terms}" for ask in asks if ask.terms}
    sections = [Section(each.id, each.heading, in_full.get(each.question, each.question)) for each in sections]
    criteria = ["criterion", *(["criterion_options"] if options else []), "criterion_against"]
    words = re.findall(r"[a-z0-9]+", fold(" ".join([*options, *keywords(without(stripped(main), options))])))
    category = category_of(main, compares=bool(options), one_fact=one_fact)
    return Plan(
        question=brief.question,
        today=today,
        language=language,
        title=title,
        slug="-".join(unique(words)[:5])[:60].strip("-") if any(map(str.isalpha, "".join(words))) else category,
        sections=tuple(sections),
        queries=tuple(dict.fromkeys(queries)),
        category=category,
        complexity="simple" if one_fact and not options else "complex" if len(sections) >= 5 else "moderate",
        one_fact=one_fact,
        topics=tuple(subject),
        options=options,
        constraints=tuple(unique([*names, *PERIOD.findall(without(main, (*options, *names)))])),
        criteria=(*brief.criteria, *(wording(language, name) for name in criteria)),
        left_out=tuple(name for name in left_out if not mentions(main, name)),
        reads_all=bool(brief.sources) and asks_for_all(text),
    )


def in_its_setting(ask: Ask, subject: Sequence[str], language: str) -> str:
    """A further ask with the words of the subject that it leaves unsaid, unless it names a subject of its own."""
    unsaid = [word for word in subject if not mentions(ask.text, word)]
    if not unsaid or (subjects_of(ask.text) and not ask.listed):
        return ask.text
    return wording(language, "pair", subject=" ".join(unsaid), aspect=ask.text)


def queries_for(question: str, options: tuple[str, ...]) -> list[str]:
    """The user's own words where they are few, as small words carry sense too. A comparison asks of each option."""
    words = keywords(without(stripped(question), options))
    if options:
        return [query_of(option, *words, most=word_count(option) + QUERY_WORDS) for option in options]
    is_short = word_count(question) <= LONGEST_QUERY and not UNSPACED_RUN.search(question)
    return [" ".join(question.split()) if is_short else query_of(*words) or question]


def titles_in(question: str) -> list[str]:
    """Two lone capitalised words with only small words between them may be one title, as in "War and Peace"."""
    spans = [span for span in qualified_spans(question) if span[0]]
    return [
        question[start:last]
        for (start, end), (after, last) in pairwise(spans)
        if not keywords(question[end:after]) and " " not in question[start:end] + question[after:last]
    ]


def in_english(question: str) -> list[str]:
    """Nothing is translated, but the Latin-script words of a Chinese, Japanese or Korean question make a query."""
    latin = [word for word in keywords(question) if word.isascii() and word[:2].isalpha()]
    enough = len("".join(latin)) > 3 and written_in(question) in ("ja", "zh", "ko")
    return [query_of(*latin, most=6)] if enough else []
