"""The embeddings of stored pages, by model and span. They go when their page does."""

from collections.abc import Iterator, Mapping, Sequence

from store.database import Database, transaction
from store.records.base import to_json

Key = tuple[int, int, int]  # A page's id, and the start and end of a stretch of its text.
OPENING = (0, 0)  # The span under which a page's title and first words are kept.
FINISHED = (-1, -1)  # A row with no vector, once all of a page's stretches have theirs.
ROWS_AT_ONCE = 4_000
OF_PAGES = "from json_each(:ids) as wanted cross join vectors on page_id = wanted.value and model = :model"


def save_vectors(db: Database, model: str, vectors: Mapping[Key, bytes]) -> None:
    """Saves those whose page has not been deleted meanwhile."""
    sql = "insert or ignore into vectors select id, ?, ?, ?, ? from pages where id = ?"
    with transaction(db):
        db.conn.executemany(sql, ((model, start, end, each, page) for (page, start, end), each in vectors.items()))


def load_vectors(db: Database, model: str, keys: Sequence[Key]) -> dict[Key, bytes]:
    sql = 'select vector from vectors where page_id = ? and model = ? and start = ? and "end" = ?'
    rows = {key: db.conn.execute(sql, (key[0], model, *key[1:])).fetchone() for key in keys}
    return {key: row[0] for key, row in rows.items() if row}


def all_vectors(db: Database, model: str, page_ids: Sequence[int]) -> Iterator[list[tuple[int, int, int, bytes]]]:
    """The keys and vectors of these pages, some thousands at a time."""
    sql = f'select page_id, start, "end", vector {OF_PAGES} where start >= 0'
    cursor = db.execute(sql, {"ids": to_json(page_ids), "model": model})
    while rows := cursor.fetchmany(ROWS_AT_ONCE):
        yield rows


def pages_without(db: Database, model: str, page_ids: Sequence[int], span: tuple[int, int]) -> list[int]:
    sql = f'select page_id {OF_PAGES} where start = :start and "end" = :end'
    values = {"ids": to_json(page_ids), "model": model, "start": span[0], "end": span[1]}
    have = {page_id for (page_id,) in db.execute(sql, values)}
    return [page_id for page_id in page_ids if page_id not in have]
