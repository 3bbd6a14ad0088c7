"""The sources as a playbook's step sees them: the user's own whole where they fit, and every cut marked."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.analysts.model.showing import origin, tagged
from engine.models.tokens import tokens_in
from engine.playbooks.pointing import passage_id
from engine.report.inline import one_line
from engine.retrieval import Ranker, excerpts_of
from engine.text.evidence import Passage
from engine.text.passages import passages
from store.records.dossier import Dossier
from store.records.evidence import CUT_TO_FIT, Source

MOST_SOURCES = 40
TRIES, SHRINK = 8, 0.9  # Excerpts are chosen by characters, and must fit in tokens.


def show_sources(dossier: Dossier, room: int, *, own: bool) -> str:
    """The user's own sources, or the others. What does not fit is cut by the question, not by the researchers."""
    brief = dossier.run.brief
    every = [source for source in dossier.sources.values() if source.own == own and not source.distrusted]
    sources, question = every[:MOST_SOURCES], f"{brief.question} {brief.goal}"
    kept = {source.number: passages(source.page.text) for source in sources}
    unread = [*not_read(dossier)] if own else []

    def shown() -> str:
        texts = [show_source(source, kept[source.number]) for source in sources if kept[source.number]]
        left = [one_line(source.page.title)[:60] for source in every if not kept.get(source.number)]
        cut = [f"Not shown, for lack of room: {'; '.join(left[:10])} ({len(left)} in all)."] if left else []
        return "\n".join(filter(None, (*texts, tagged("source", [*cut, *unread]))))

    if tokens_in(text := shown()) <= room:
        return text
    long = list(too_long(sources, room)) if own else sources
    pages = [source.page for source in long]
    ranked, chars = Ranker(dossier.run.options).rank(question, pages), room * 3
    for _ in range(TRIES):
        kept |= zip((source.number for source in long), excerpts_of(pages, ranked, chars), strict=True)
        if tokens_in(text := shown()) <= room:
            return text
        chars = int(chars * SHRINK * room / tokens_in(text))
    kept = dict.fromkeys(kept, ())
    return shown()


def too_long(sources: Sequence[Source], room: int) -> Iterator[Source]:
    """Those that are cut, so that the shorter ones can be whole in half of the room."""
    used = 0
    for source in sorted(sources, key=lambda source: len(source.page.text)):
        used += tokens_in(show_source(source, passages(source.page.text)))
        if 2 * used > room:
            yield source


def show_source(source: Source, kept: Sequence[Passage]) -> str:
    every, page = passages(source.page.text), source.page
    whole = len(kept) == len(every) and page.via != CUT_TO_FIT
    extent = "whole" if whole else f"cut: {len(kept)} of its {len(every)} passages are shown"
    about = "; ".join(filter(None, ("the user's own" * source.own, origin(page), extent)))
    lines, shown = [f"S{source.number}: {one_line(page.title)[:80]} ({about})"], set(kept)
    headings: tuple[str, ...] = ()
    for n, passage in enumerate(every):
        if passage in shown:
            lines += [f"# {' > '.join(passage.headings)}"] * (bool(passage.headings) and passage.headings != headings)
            lines.append(f"{passage_id(source, n)} {passage.text}" if source.own else passage.text)
            headings = passage.headings
        elif lines[-1] != "[…]":
            lines.append("[…]")
    return tagged("source", lines)


def not_read(dossier: Dossier) -> Iterator[str]:
    failed = (note.text for note in dossier.notes if note.kind == "missing" and not note.section)
    yield from (f"Could not be read: {text}" for text in failed)
    for folder in dossier.folders:
        inside = Path(folder.path).as_uri() + "/"
        read = sum(source.page.url.startswith(inside) for source in dossier.sources.values())
        if read < folder.files:
            yield f"Not shown: {folder.files - read} of the {folder.files} files in {Path(folder.path).name}."
