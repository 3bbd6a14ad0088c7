"""The first section's queries."""

from itertools import pairwise

from engine.analysts.statistics.plan.options import qualified_spans
from engine.text.keywords import keywords, query_of
from engine.text.language import written_in


def opening_queries(
    question: str, texts: list[str], options: tuple[str, ...], names: list[str], *, one_fact: bool
) -> list[str]:
    """`texts` and more. For one fact a name is also searched alone, since other words draw pages on other things."""
    alone = [*options, *(name for name in names if " " in name), *_titles(question)] if one_fact else []
    if not options:
        return [*texts, *alone, *_in_english(question)]
    return [*alone, *texts] if one_fact else [*texts, query_of(*options, texts[0]), *_in_english(question)]


def _titles(question: str) -> list[str]:
    """Two lone capitalised words with only small words between them may be one title, as in "War and Peace"."""
    spans = [span for span in qualified_spans(question) if span[0]]
    return [
        question[start:last]
        for (start, end), (after, last) in pairwise(spans)
        if not keywords(question[end:after]) and " " not in question[start:end] + question[after:last]
    ]


def _in_english(question: str) -> list[str]:
    """Nothing is translated, but the Latin-script words of a CJK question make an English query."""
    latin = [word for word in keywords(question) if word.isascii() and word[:2].isalpha()]
    enough = len("".join(latin)) > 3 and written_in(question) in ("ja", "zh", "ko")
    return [query_of(*latin, most=6)] if enough else []
