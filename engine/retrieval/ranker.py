"""Ranks the stretches of some pages for a question: words choose the candidates, and meaning orders them."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.models.local.fetching import ModelMissing, prepared
from engine.retrieval.naming import gains, off_subject
from engine.retrieval.words import QuestionWords, closest_passages
from engine.text.evidence import Passage
from engine.text.language import written_in
from engine.text.names import subjects_of, without
from engine.text.passages import passages_in
from engine.text.stretches import Stretch, opening_of, stretches
from store.database import Database, open_database
from store.library import stored_id
from store.records.evidence import Page
from store.records.options import Options
from store.vectors import OPENING

if TYPE_CHECKING:
    from engine.retrieval.meaning import Meaning

CANDIDATES, FURTHER, RERANKED = 120, 10, 24
# What is added to a stretch's cosine: its page's, its share of the best word score, and the reranker's logit.
PAGE_WEIGHT, WORD_WEIGHT, RERANKER_WEIGHT = 0.3, 0.15, 0.04
SHARE_WEIGHT = 0.3  # What all of a question's words add to a sentence's cosine.
AS_COSINE = 0.7  # With no model, a text that has all of a question's words counts as this close.
SAMPLE_PAGES, SAMPLE_CHARS = 9, 1_500


@dataclass(frozen=True, slots=True)
class Ranked:
    page: int  # Its index among those ranked.
    stretch: Stretch
    score: float  # It only orders.
    closeness: float = 0  # Its cosine with the question; 0 if it was no candidate.
    answers: float | None = None  # The reranker's logit, for the best few.


class Ranker:
    """Judges relevance: by meaning where the models can be had, and else by words. It blocks, so use a thread."""

    def __init__(
        self, options: Options, database: Path | None = None, on_missing: Callable[[str], None] = lambda why: None
    ) -> None:
        self.options, self.database, self.on_missing = options, database, on_missing
        self._models: dict[bool, Meaning | None] = {}

    def meaning_for(self, question: str, texts: Sequence[str] = ()) -> "Meaning | None":
        """The English models if the question and most of the texts are in English, and else the multilingual ones."""
        sample = [text[:SAMPLE_CHARS] for text in texts[:: len(texts) // SAMPLE_PAGES + 1]]
        english = written_in(question) == "en" and 2 * sum(written_in(text) != "en" for text in sample) <= len(sample)
        if english not in self._models:
            self._models[english] = self._load(english)
        return self._models[english]

    @property
    def by_words(self) -> bool:
        """Whether anything has had to be ranked without a model."""
        return None in self._models.values()

    def _load(self, english: bool) -> "Meaning | None":
        models = self.options.models
        names = (models.embedding, models.reranker) if english else (models.multilingual, models.multilingual_reranker)
        folders: list[Path | None] = [None, None]
        try:
            for n, name in enumerate(names if "none" not in (names[0], models.embedding) else ()):
                folders[n] = None if name == "none" else prepared(name, download=not self.options.offline)
        except ModelMissing as missing:
            if not folders[0]:
                self.on_missing(str(missing))
        if not folders[0]:
            return None
        from engine.retrieval.meaning import Meaning

        return Meaning(folders[0], folders[1])

    @contextmanager
    def connected(self) -> Iterator[Database | None]:
        if self.database is None:
            yield None
        else:
            with closing(open_database(self.database)) as db:
                yield db

    def words_of(self, question: str, meaning: "Meaning | None") -> QuestionWords:
        return QuestionWords(question, meaning.embedder.nearest_words) if meaning else QuestionWords(question)

    def kin_of(self, question: str) -> list[str]:
        """Other words that a source may use for those of a question."""
        return [word for word, _, _ in self.words_of(question, self.meaning_for(question)).kin.values()]

    def closeness(self, question: str, texts: Sequence[str]) -> list[float]:
        """How close each short text is to the question, as a cosine."""
        if texts and (meaning := self.meaning_for(question, texts)):
            return meaning.cosines(question, meaning.embedder.embed(texts))
        return [AS_COSINE * match.share for match in QuestionWords(question).match(texts)]

    def as_answers(self, question: str, texts: Sequence[str]) -> list[float]:
        """How well each short text answers the question: its cosine, moved by the reranker's logit and by words.

        The words are those beside the question's names, since a name alone draws a short text's vector near.
        """
        meaning = self.meaning_for(question, texts)
        logits = meaning.answer_scores(question, texts) if meaning else []
        matches = QuestionWords(without(question, subjects_of(question))).match(texts)
        scores = zip(self.closeness(question, texts), logits or [0] * len(texts), matches, strict=True)
        return [near + RERANKER_WEIGHT * logit + SHARE_WEIGHT * match.share for near, logit, match in scores]

    def rank(
        self,
        question: str,
        pages: Sequence[Page],
        *,
        also: Collection[tuple[int, int]] = (),
        candidates: int | None = None,
        reranked: int = RERANKED,
    ) -> list[Ranked]:
        """All stretches, best first. `also` names some that must be candidates, by page index and start.

        Which vectors happen to be stored changes nothing, so a resumed run ranks as an unbroken one does.
        """
        every = [(n, stretch) for n, page in enumerate(pages) for stretch in stretches(page.text)]
        if not every:
            return []
        meaning = self.meaning_for(question, [page.text for page in pages])
        if candidates is None:  # Few more are needed where a search has been through every page.
            candidates = len(also) + FURTHER if len({n for n, _ in also}) == len(pages) else CANDIDATES
        texts = [stretch.read_in(pages[n]) for n, stretch in every]
        words = self.words_of(question, meaning)
        matches = words.match(texts)
        off = off_subject(question, pages, every, texts)
        if meaning is None:
            by_words = (
                Ranked(*at, match.score + match.share - less, AS_COSINE * match.share - less)
                for at, match, less in zip(every, matches, off, strict=True)
            )
            return sorted(by_words, key=lambda each: -each.score)
        gained = gains(question, words, pages, every)
        with self.connected() as db:
            ids = [(db and stored_id(db, page)) or -n for n, page in enumerate(pages, 1)]
            openings = {(id, *OPENING): opening_of(page) for id, page in zip(ids, pages, strict=True)}
            found = meaning.vectors(db, openings)
            about = meaning.cosines(question, [found[id, *OPENING] for id in ids])
            guesses = [matches[i].score + about[n] + sum(gained[i]) - off[i] for i, (n, _) in enumerate(every)]
            order = sorted(range(len(every)), key=lambda i: ((every[i][0], every[i][1].start) not in also, -guesses[i]))
            keys = {i: (ids[every[i][0]], every[i][1].start, every[i][1].end) for i in order[:candidates]}
            found = meaning.vectors(db, {key: texts[i] for i, key in keys.items()})
        vectors, ranked = [found[key] for key in keys.values()], {}
        plain, distinct = meaning.cosines(question, vectors), meaning.cosines(question, vectors, centred=True)
        for i, cosine, apart in zip(keys, plain, distinct, strict=True):
            n, stretch = every[i]
            score = apart + PAGE_WEIGHT * about[n] + WORD_WEIGHT * matches[i].score + sum(gained[i]) - off[i]
            ranked[i] = Ranked(n, stretch, score, cosine + gained[i].row - off[i])
        best = sorted(ranked, key=lambda i: -ranked[i].score)[:reranked]
        for i, logit in zip(best, meaning.answer_scores(question, [texts[i] for i in best]), strict=False):
            ranked[i] = replace(ranked[i], score=ranked[i].score + RERANKER_WEIGHT * logit, answers=logit)
        # What the reranker has not seen counts as its worst.
        least = RERANKER_WEIGHT * min((each.answers for each in ranked.values() if each.answers is not None), default=0)
        ordered = [
            each if each.answers is not None else replace(each, score=each.score + least) for each in ranked.values()
        ]
        ordered.sort(key=lambda each: -each.score)
        return [*ordered, *(Ranked(*every[i], -math.inf) for i in order[candidates:])]

    def closest(self, statement: str, page: Page, limit: int) -> list[tuple[Passage, float]]:
        """The sentences and rows of a page that are nearest to a statement, best first, with their cosines."""
        best = self.rank(statement, [page], candidates=30, reranked=0)[:4]
        near = [p for each in best for p in passages_in(page.text, each.stretch.start, each.stretch.end)]
        near = list(dict.fromkeys([*closest_passages(page, statement, limit), *near]))
        scored = zip(near, self.closeness(statement, [passage.text for passage in near]), strict=True)
        return sorted(scored, key=lambda pair: -pair[1])[:limit]
