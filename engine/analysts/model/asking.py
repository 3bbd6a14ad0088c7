"""The model reads a question in its conversation, and answers it from numbered passages."""

from collections.abc import Sequence

from engine.analysts.base import FoundAt
from engine.analysts.editing import NewWording, Restated, SourcedAnswer, Turn
from engine.analysts.model.reading import Numbered, show_excerpts
from engine.analysts.model.showing import instructions, labelled, tagged
from engine.models.calls import Caller, Few, Several
from engine.models.tokens import as_many_as_fit, clip, tokens_in
from engine.reading.stopping import on_thread
from engine.report.inline import one_line
from engine.report.markers import bare
from engine.retrieval import Ranker
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import Quote


class Standalone(Record, frozen=True):
    question: str
    search_words: str


class AnswerSentence(Record, frozen=True):
    passages: Few[int]
    text: str
    inference: bool = False


class AnswerReply(Record, frozen=True):
    sentences: Several[AnswerSentence]
    missing: str = ""


async def restate(caller: Caller, dossier: Dossier, turns: Sequence[Turn], titles: Sequence[str]) -> Restated:
    question = dossier.run.brief.question

    def compose(room: int) -> str:
        said = [f"Asked: {clip(turn.question, 200)}\nAnswered: {clip(turn.answer, 300)}" for turn in turns]
        pieces = (
            tagged("results", as_many_as_fit(map(one_line, titles), min(room // 4, 400))),
            tagged("report", as_many_as_fit(reversed(said), room // 3)[::-1]),
            "\n".join(labelled(today=str(dossier.plan.today), question=clip(question, room // 3))),
        )
        return "\n\n".join(filter(None, pieces))

    reply = await caller.value("read", instructions("ask_restate"), compose, Standalone)
    alone = one_line(reply.question) if turns and reply.question.strip() else question
    return Restated(alone, f"{alone} {one_line(reply.search_words)[:400]}")


async def answer(caller: Caller, ranker: Ranker, dossier: Dossier, words: str, found_at: FoundAt) -> SourcedAnswer:
    plan, sources = dossier.plan, list(dossier.sources.values())
    pages = [source.page for source in sources]
    ranked = await on_thread(lambda: ranker.rank(words, pages, also=found_at))
    numbered: Numbered = {}

    def compose(room: int) -> str:
        head = tagged(
            "brief", labelled(today=str(plan.today), language=plan.language, question=clip(plan.question, room // 4))
        )
        return "\n\n".join([head, *show_excerpts(pages, ranked, room - tokens_in(head), numbered)])

    def quotes_of(said: AnswerSentence) -> tuple[Quote, ...]:
        pointed = (numbered[n] for n in dict.fromkeys(said.passages) if n in numbered)
        return tuple(Quote.cut(sources[index], passage.start, passage.end) for index, passage in pointed)

    def check(reply: AnswerReply) -> str:
        return "" if not reply.sentences or any(map(quotes_of, reply.sentences)) else "no sentence points at a passage"

    reply = await caller.value("write", instructions("ask"), compose, AnswerReply, check)
    sentences = (NewWording(bare(said.text), quotes_of(said), said.inference) for said in reply.sentences)
    said, missing = tuple(each for each in sentences if each.markup and each.quotes), one_line(reply.missing)
    return SourcedAnswer(said, "no" if not said else "partly" if missing else "yes", missing.rstrip(".。")[:200])
