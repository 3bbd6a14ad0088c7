"""The model's plan for a brief."""

from datetime import date

import msgspec

from engine.analysts.model.showing import instructions, is_about, show_brief, tagged
from engine.models.calls import Caller, Few, Several
from engine.models.tokens import as_many_as_fit, clip, tokens_in
from engine.playbooks.library import MOST_CHOSEN, library
from engine.report.inline import one_line
from engine.text.words import UNSPACED_RUN, terms
from store.records.base import Record, to_json
from store.records.brief import Brief, Question
from store.records.plan import MOST_SECTIONS, Category, Complexity, Looked, Plan, Profile, Query, Section

MOST_QUESTIONS = 3
FEWEST_TERMS = 4  # Nonsense repeats a few words.


class Clarifying(Record, frozen=True):
    question: str
    recommended: str


class SubQuestion(Record, frozen=True):
    heading: str
    question: str
    queries: Few[str]


class Proposal(Record, frozen=True, kw_only=True):
    clarify: Few[Clarifying] = ()
    playbooks: Few[str] = ()
    language: str
    category: Category = "factual"
    complexity: Complexity = "moderate"
    profile: Profile = "tool"
    one_fact: bool = False
    reads_all: bool = False
    title: str
    slug: str = ""
    options: Several[str] = ()
    constraints: Few[str] = ()
    topics: Several[str] = ()
    sections: Several[SubQuestion]
    counter_query: str = ""
    criteria: Few[str] = ()


async def plan(caller: Caller, brief: Brief, today: date, looked: Looked) -> tuple[Plan, tuple[Question, ...]]:
    known = library().playbooks
    named = [known[name] for name in brief.playbook.lower().split(",") if name in known]
    offered = {} if brief.playbook else known

    def compose(room: int) -> str:
        listed = as_many_as_fit((f"Playbook {p.name}: {one_line(p.description)}" for p in offered.values()), room // 5)
        methods = [clip(f"Plan for this method: {playbook.preface}", room // 8) for playbook in named]
        shown = "\n\n".join(filter(None, (show_brief(brief, today, room * 2 // 3), "\n".join(listed), *methods)))
        left = room - tokens_in(shown) - 50
        own = as_many_as_fit((clip(text, left // 2) for text in looked.own), left * 2 // 3)
        public = as_many_as_fit(looked.public, left - sum(map(tokens_in, own)))
        depth = f"Depth: {brief.depth}" if brief.depth else ""
        return "\n\n".join(filter(None, (shown, depth, tagged("source", own), tagged("results", public))))

    def check(proposal: Proposal) -> str:
        if not any(section.question.strip() and any(map(str.strip, section.queries)) for section in proposal.sections):
            return "it needs at least one section with a question and a query"
        asked = " ".join(f"{section.question} {' '.join(section.queries)}" for section in proposal.sections)
        # A plan in another language than the question's need share no word with it.
        translated = brief.language or bool(UNSPACED_RUN.search(brief.question)) != bool(UNSPACED_RUN.search(asked))
        on_topic = is_about(asked, " ".join((brief.question, *looked.own)), 0) or (
            translated and len(set(terms(asked))) > FEWEST_TERMS
        )
        return "" if on_topic else "its sections and queries are not about the question"

    proposal = await caller.value(
        "plan", instructions("plan"), compose, Proposal, check, sections=max(MOST_SECTIONS, len(brief.outline))
    )
    numbered = {f"s{n}": section for n, section in enumerate(proposal.sections, 1)}
    queries = [Query(id, text) for id, section in numbered.items() for text in section.queries]
    chosen = dict.fromkeys(name for name in map(str.lower, proposal.playbooks) if name in offered)
    made = Plan(
        question=brief.question,
        today=today,
        language=brief.language or proposal.language,
        title=proposal.title,
        slug=proposal.slug,
        sections=tuple(Section(id, section.heading, section.question) for id, section in numbered.items()),
        queries=(*queries, Query("s1", proposal.counter_query, "refute")),
        category=proposal.category,
        complexity=proposal.complexity,
        profile=proposal.profile,
        one_fact=proposal.one_fact,
        reads_all=proposal.reads_all and bool(brief.sources),
        topics=proposal.topics[:12],
        options=proposal.options[:8],
        constraints=proposal.constraints[:6],
        criteria=proposal.criteria[:8],
        playbooks=tuple(chosen)[:MOST_CHOSEN],
    )
    asked = [Question(one_line(each.question), one_line(each.recommended)) for each in proposal.clarify]
    return made, tuple(question for question in asked if question.text and question.recommended)[:MOST_QUESTIONS]


async def translate(caller: Caller, texts: dict[str, str], language: str) -> dict[str, str]:
    message = f"Language: {language}\n\n{to_json(texts)}"
    fields = {key: {"type": "string"} for key in sorted(texts)}
    schema = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}

    def read(text: str) -> dict[str, str]:
        return {key: value for key, value in msgspec.json.decode(text, type=dict[str, str]).items() if key in texts}

    return await caller.ask("translate", instructions("translate"), lambda _: message, read, schema=schema)
