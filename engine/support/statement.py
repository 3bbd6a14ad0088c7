"""The rules in their order: figures first, then each part against the sentence that is closest to it."""

from collections.abc import Iterator, Sequence
from itertools import chain

from engine.support.faults import unclear, worst
from engine.support.grammar.clauses import LONGEST_SENTENCE
from engine.support.grammar.parts import ClausePart, parts_of
from engine.support.grammar.phrases import spelled_out
from engine.support.grammar.sentences import ParsedSentence, read
from engine.support.grammar.tokens import Token
from engine.support.lexicon import compiled, language_of, lexicon
from engine.support.matching.alignment import align
from engine.support.matching.match import Match
from engine.support.matching.quotes import Quoted, stocks_of
from engine.support.rules.binding import binding_faults
from engine.support.rules.certainty import certainty_faults
from engine.support.rules.copies import copy_fault, is_faithful, originals
from engine.support.rules.coverage import coverage_faults
from engine.support.rules.direction import direction_faults
from engine.support.rules.generics import generic_faults
from engine.support.rules.names import name_faults, translated_name_faults
from engine.support.rules.negation import negation_faults
from engine.support.rules.omissions import omission_faults
from engine.support.rules.predicates import predicate_faults
from engine.support.rules.quantities import figure_faults, paired_figure_faults
from engine.support.rules.roles import role_faults
from engine.support.rules.splices import splice_faults
from engine.text.evidence import Support

ENCLOSING = '"“”「」'  # Sentences are not divided inside these.
SENTENCES_TRIED = 2  # The closest of each quote.
MOST_OWN_WORDS = 2  # With more words that its quote lacks, a statement is a free paraphrase.
ATTRIBUTION = (
    r"(?i)(?:according to|per) (?P<a>[^,]{1,80}), *"
    r"|(?P<b>[^,]{1,80}?) (?:says|states|notes|explains|reports|warns|adds) that "
    r"|(?P<c>[^、,]{1,40}?)(?:によると|によれば)[、,]?|根?据(?P<d>[^，,]{1,40})[，,]"
)


def statement_fault(statement: str, sources: Sequence[Quoted]) -> Support | None:
    sentences = read(without_attribution(statement.strip().strip(ENCLOSING), sources))
    if not any(sentence.words for sentence in sentences):
        return unclear("the statement has no words that the rules can compare")
    return worst(fault for sentence in sentences for fault in sentence_faults(sentence, sources))


def without_attribution(statement: str, sources: Sequence[Quoted]) -> str:
    """ "According to the SQLite manual," only names the page that is cited."""
    if not (found := compiled(ATTRIBUTION).match(statement)):
        return statement
    generic = lexicon("en").groups["sources"] | lexicon(language_of(statement)).groups["sources"]
    named = [
        word for sentence in read(found[found.lastgroup or 0]) for word in sentence.words if word.key not in generic
    ]
    cited = all(all(word in source.frame for word in named) for source in sources)
    return statement[found.end() :] if cited else statement


def sentence_faults(sentence: ParsedSentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    if sentence.too_long:
        yield unclear(f"the sentence has more than {LONGEST_SENTENCE} words")
        return
    copied = [original for source in sources for original in originals(sentence, source)]
    if any(is_faithful(sentence, original) for original in copied):
        return
    if len(copied) == 1 and (changed := copy_fault(sentence, copied[0])):
        yield changed
    yield from figure_faults(sentence, sources)
    alike = [source for source in sources if source.language == sentence.language or is_wordless(source, sentence)]
    if len(alike) < len(sources):
        yield from translated_name_faults(sentence, sources)
    if not alike:
        yield unclear("the statement and the quote are in different languages")
        return
    for part in parts_of(sentence):
        if fault := part_fault(part, alike):
            # It may be the translation of a quote that was not compared.
            yield fault if len(alike) == len(sources) else unclear(fault.reason)


def is_wordless(source: Quoted, sentence: ParsedSentence) -> bool:
    """Names and figures alone show no language, nor do kanji alone tell Japanese from Chinese."""
    return {source.language, sentence.language} == {"en", "other"} and all(word in source for word in sentence.words)


def matches(part: ClausePart, sources: Sequence[Quoted]) -> list[Match]:
    """The closest first."""
    found = [
        align(part, sentence, source)
        for source in sources
        for sentence in source.quote.closest(part.words, SENTENCES_TRIED)
        if sentence.words and not sentence.too_long
    ]
    return sorted(found, key=lambda match: len(match.missing))


def disagreements(match: Match) -> Iterator[Support]:
    return chain(
        negation_faults(match),
        direction_faults(match),
        name_faults(match),
        paired_figure_faults(match),
        role_faults(match),
        binding_faults(match),
        splice_faults(match),
        predicate_faults(match),
        omission_faults(match),
        generic_faults(match),
        certainty_faults(match),
    )


def own_words(part: ClausePart, sources: Sequence[Quoted]) -> list[Token]:
    """Ordinary English words of substance for which the quotes can have no partner."""
    known, stocks = lexicon("en"), stocks_of(sources)
    idle = known.groups["light"] | known.groups["having"]
    words = (word for word in part.words if not word.name and not word.value and part.sentence.language == "en")
    absent = (word for word in words if word.key not in idle and word.key not in known.kin)
    return [word for word in absent if not any(word.key in found.places for found in stocks)]


def part_fault(part: ClausePart, sources: Sequence[Quoted]) -> Support | None:
    if len(own := own_words(part, sources)) > MOST_OWN_WORDS:
        return unclear(f"“{spelled_out(own[0], part.sentence)}” is not in the quote")  # No sentence need be tried.
    failures = []
    for match in matches(part, sources):
        gap = next(coverage_faults(match), None)
        # With this many words of its own it is a paraphrase, in which no disagreement is certain.
        free = gap and sum(not word.name and not word.value for word in match.foreign) > MOST_OWN_WORDS
        if not (fault := gap if free else worst(disagreements(match)) or gap):
            return None
        failures.append((len(match.missing), fault, match))
    if not failures:
        return unclear("the rules find no sentence in the quote to compare it with")
    # The part may paraphrase a sentence that disagrees in nothing, if that has its figures or is as close as any.
    figures = {word for word in part.words if word.value}
    for missing, fault, match in failures:
        if fault.verdict == "unclear" and (missing == failures[0][0] or (figures and figures <= match.pairs.keys())):
            return fault
    return failures[0][1]
