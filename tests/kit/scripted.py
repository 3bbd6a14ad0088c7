"""A scripted model that does each of Footnote's tasks passably, from the request alone."""

import json
import re

from model_servers import NEXT_TURN, anthropic_server, openai_server
from scripted_steps import STEPS

PLANTED = "is free for children"
ASPECTS = ["concurrent writers", "write locks", "limits", "deadlocks"]


def between(text, tag):
    found = re.search(rf"<{tag}>\n(.*?)\n</{tag}>", text, re.DOTALL)
    return found[1] if found else ""


def field(text, name):
    found = re.search(rf"^{name}: (.*)", text, re.MULTILINE)
    return found[1] if found else ""


def plan(user, sections=2):
    options = re.findall(r"(?<=\s)[A-Z]\w+", field(user, "Question"))[:2]
    return {
        "clarify": [],
        "language": field(user, "Report language") or "en",
        "category": "comparison",
        "title": "Concurrent writers compared",
        "slug": "concurrent-writers",
        "options": options,
        "sections": [
            {
                "heading": aspect.capitalize(),
                "question": f"How does each handle {aspect}?",
                "queries": [f"{option} {aspect}" for option in options],
            }
            for aspect in ASPECTS[:sections]
        ],
        "counter_query": f"{' '.join(options)} writers slow problems",
        "criteria": ["Say how each handles a second writer"],
    }


def read(user, most=8):
    options = field(user, "Options").split("; ")
    claims = []
    for source in re.findall(r"<source>\n(.*?)\n</source>", user, re.DOTALL):
        option = max(options, key=source.count)
        sentences = re.findall(r"^\[(\d+)\] ([A-Z][^|\n]{30,200}\.)$", source, re.MULTILINE)
        claims.append([{"passages": [int(n)], "claim": text, "option": option} for n, text in sentences])
    in_turns = [picks[turn] for turn in range(4) for picks in claims if turn < len(picks)]
    return {"claims": in_turns[:most]}


def results_in(user):
    """The names of the results, as the searches take turns. Those that were read before come last."""
    lists = [re.findall(r"\n(D\d+) ", each) for each in re.findall("(?s)<results>.*?</results>", user)]
    names = dict.fromkeys(names[turn] for turn in range(10) for names in lists if turn < len(names))
    return sorted(names, key=re.findall(r"\n(D\d+) .*read before\)", user).__contains__)


def choose(user):
    """A researcher's first turn: it opens as many results as it may."""
    chosen = results_in(user)[: int(re.findall(r"(\d+) new pages", user)[-1])]
    return {"claims": [], "actions": [{"do": "open", "target": name, "why": "It may answer."} for name in chosen]}


def research_task(user):
    """A researcher chooses among its results, and then reads as the single reader does."""
    has_results = re.search(r"^Search: .*\n(?:.*\n)?D\d+ ", user, re.MULTILINE)
    return ("choose", choose) if has_results and NEXT_TURN not in user and "your last" not in user else ("read", read)


def reflect(user, answered=True):
    round, options = field(user, "Round").split()[0], field(user, "Options").split("; ")
    angles = ["timeout", "transactions", "journal", "memory", "retry"]
    queries = [{"purpose": "gap", "text": f"{option} writers {angles[int(round) % 5]}"} for option in options]
    queries.append({"purpose": "refute", "text": f"{options[0]} writers not suited"})
    ids = re.findall(r"^## (s\d+)", user, re.MULTILINE)
    return {"sections": [{"id": id, "missing": [], "answered": answered, "queries": queries} for id in ids]}


def analyse(user):
    premises = re.findall(r"^(c\d+) ", user, re.MULTILINE)[:3]
    conclusion = {"premises": premises, "text": "The two designs suit different workloads."}
    gap = {"topic": "measured throughput", "why": "It decides how early the design matters."}
    return {"conclusions": [conclusion], "gaps": [gap], "bias": "All of the sources are the makers' own manuals."}


def write(user):
    quotes = re.findall(r"^(c\d+) .*“([^“”|\n]*)”$", between(user, "quotes"), re.MULTILINE)
    facts = [re.sub(r"[\\`*_\[\]<]", r"\\\g<0>", text) + f" [{id}]" for id, text in quotes]
    drawn = [f"The two designs suit different workloads. [{id}]" for id in re.findall(r"^(a\d+) ", user, re.MULTILINE)]
    if "table" in field(user, "Task"):
        return "| Point | Finding |\n|---|---|\n" + "".join(f"| Writers | {fact} |\n" for fact in facts[:3])
    return " ".join([*(facts if field(user, "Sub question") else facts[:2]), *drawn[:1]])


def judge(user, verdict="supported"):
    """It catches the planted statement."""
    statements = re.findall(r"^(\d+)\. (.*)", between(user, "statements"), re.MULTILINE)
    verdicts = {int(n): "unsupported" if PLANTED in text else verdict for n, text in statements}
    return {"verdicts": [{"number": n, "reason": "as the quote has it", "verdict": v} for n, v in verdicts.items()]}


def asserts(user):
    """Only a text with a verb of this list asserts anything, as the planted one does."""
    texts = re.findall(r"^(\d+)\. (.*)", between(user, "statements"), re.MULTILINE)
    found = {int(n): bool(re.search(r"\b(sank|falsified|is|are)\b", text, re.IGNORECASE)) for n, text in texts}
    return {"texts": [{"number": n, "reason": "by its verb", "asserts": said} for n, said in found.items()]}


def audit(user):
    cited = re.findall(r"^\((\d+)\) .*\[\d+\]", between(user, "report"), re.MULTILINE)
    asked = re.findall(r"^(\d+)\. (\(listed gap)?", between(user, "statements"), re.MULTILINE)
    return {
        "criteria": [{"number": int(n), "sentences": list(map(int, cited[:1])), "met": not gap} for n, gap in asked]
    }


def translate(user):
    return {key: f"{text} (traduit)" for key, text in json.loads(user.split("\n\n", 1)[1]).items()}


# By the first words of the system prompt.
TASKS = {
    "You scout": ("scout", lambda user: {"queries": []}),
    "You interview": ("interview", lambda user: "Ideas."),  # So the usual questions are asked.
    "You plan a piece": ("plan", plan),
    "Translate the values": ("translate", translate),
    "You read sources": ("read", read),
    "You lead a piece of research and decide": ("reflect", reflect),
    "You lead a piece of research. Reading": ("analyse", analyse),
    "You write one part": ("write", write),
    "You edit a research report": ("edit", lambda user: {"edits": []}),
    "These sentences of a research report": ("rewrite", lambda user: {"sentences": []}),
    "You check statements": ("judge", judge),
    "You sort short texts": ("asserts", asserts),
    "You are an independent verifier": ("verify", lambda user: {"objections": []}),
    "You audit a research report": ("audit", audit),
    "You wrote a research report": ("answer", lambda user: {"answers": []}),
}


class Script:
    """`Script(write=lambda user: "...")` replaces one task, or a step such as "ach/matrix". "research"
    replaces all of a researcher's turns, and gets all its messages so far.

    `asked` holds each task's name and message.
    """

    def __init__(self, **replaced):
        self.replaced, self.asked = replaced, []

    def __call__(self, system, user, schema):
        if step := re.search(r"^## This step: (.*)", system, re.MULTILINE):
            name, default = step[1], STEPS.get(step[1])
        elif system.startswith("You are the researcher"):
            name, default = ("research", None) if "research" in self.replaced else research_task(user)
        else:
            name, default = next(task for start, task in TASKS.items() if system.startswith(start))
        self.asked.append((name, user))
        reply = self.replaced.get(name, default)(user)
        return json.dumps(reply) if isinstance(reply, dict) else reply

    def messages(self, name):
        return [user for task, user in self.asked if task == name]


def serve(script, monkeypatch):
    """As Anthropic's API, so that a run with no `--model` uses it."""
    use_anthropic_at(server := anthropic_server(script), monkeypatch)
    return server


def use_anthropic_at(server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-test-not-a-real-key")


def serve_locally(script, monkeypatch):
    """As a local server's API. A process then starts two seconds sooner, since it imports no SDK."""
    server = openai_server(script, context_tokens=200_000)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("FOOTNOTE_MODEL", "openai:scripted")
    return server
