"""An embedding model and its reranker, with the vectors that it has computed for stored pages."""

import heapq
import sqlite3
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from engine.models.local.encoder import cosines, encoder_in
from engine.reading.stopping import stop_if_unwanted
from engine.text.stretches import opening_of, stretches
from store.database import Database
from store.library import load_page, load_start
from store.vectors import FINISHED, OPENING, Key, all_vectors, load_vectors, pages_without, save_vectors

TEXTS_AT_ONCE = 64
START_CHARS = 3_000
EMBEDDING = threading.Lock()  # Researchers want the same stretches at the same moment.


class Meaning:
    def __init__(self, embedder: Path, reranker: Path | None) -> None:
        self.embedder, self.key, self._reranker = encoder_in(embedder), embedder.name, reranker

    def cosines(self, question: str, vectors: Sequence[bytes], *, centred: bool = False) -> list[float]:
        return cosines(self.embedder.embed_one(question), vectors, centred=centred)

    def answer_scores(self, question: str, texts: Sequence[str]) -> list[float]:
        """The reranker's logits; none if there is no reranker."""
        return encoder_in(self._reranker).score(question, texts) if self._reranker and texts else []

    def vectors(self, db: Database | None, texts: Mapping[Key, str]) -> dict[Key, bytes]:
        """Loads the stored ones, and computes and stores the rest. A page that is not stored has an id below 0."""
        found: dict[Key, bytes] = {}
        keys = list(texts)
        for start in range(0, len(keys), TEXTS_AT_ONCE):
            stop_if_unwanted()
            with EMBEDDING:
                batch = keys[start : start + TEXTS_AT_ONCE]
                found |= load_vectors(db, self.key, batch) if db else {}
                missing = [key for key in batch if key not in found]
                found |= (new := dict(zip(missing, self.embedder.embed([texts[key] for key in missing]), strict=True)))
                if db and new:
                    with suppress(sqlite3.OperationalError):  # On a full disk they are only computed again.
                        save_vectors(db, self.key, new)
        return found

    def embed_openings(self, db: Database, page_ids: Sequence[int]) -> None:
        missing = pages_without(db, self.key, page_ids, OPENING)
        for start in range(0, len(missing), TEXTS_AT_ONCE):
            pages = {id: load_start(db, id, START_CHARS) for id in missing[start : start + TEXTS_AT_ONCE]}
            self.vectors(db, {(id, *OPENING): opening_of(page) for id, page in pages.items() if page})

    def unfinished(self, db: Database, page_ids: Sequence[int]) -> list[int]:
        return pages_without(db, self.key, page_ids, FINISHED)

    def embed_whole(self, db: Database, page_ids: Sequence[int], progress: Callable[[int, int], None]) -> None:
        """Embeds every stretch of these pages. `progress` hears how many of how many pages are done."""
        self.embed_openings(db, page_ids)
        waiting = self.unfinished(db, page_ids)
        for done, page_id in enumerate(waiting, len(page_ids) - len(waiting) + 1):
            if load_start(db, page_id, 0):
                page = load_page(db, page_id)
                self.vectors(db, {(page_id, s.start, s.end): s.read_in(page) for s in stretches(page.text)})
                save_vectors(db, self.key, {(page_id, *FINISHED): b""})
            progress(done, len(page_ids))

    def nearest_stored(
        self, db: Database, question: str, page_ids: Sequence[int], most: int
    ) -> tuple[dict[int, float], list[Key]]:
        """Of the vectors that these pages have so far: by page its opening's cosine, and the nearest stretches."""
        vector = self.embedder.embed_one(question)
        openings: dict[int, float] = {}
        best: list[tuple[float, Key]] = []
        for rows in all_vectors(db, self.key, page_ids):
            scored = list(zip(cosines(vector, [row[3] for row in rows]), (row[:3] for row in rows), strict=True))
            openings |= {key[0]: cosine for cosine, key in scored if key[1:] == OPENING}
            best = heapq.nlargest(most, [*best, *(each for each in scored if each[1][1:] != OPENING)])
        return openings, [key for _, key in best]
