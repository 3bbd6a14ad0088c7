"""How a run is carried out. A run keeps its options, so they never hold a key."""

from typing import Annotated, Literal

from msgspec import Meta

from store.records.base import Record

Positive = Annotated[int, Meta(gt=0)]
JudgeKind = Literal["none", "model", "local"]
Attendance = Literal["", "app", "terminal"]
MEGABYTE = 1_000_000


class Limits(Record, frozen=True):
    question_chars: Positive = 20_000
    page_bytes: Positive = 20 * MEGABYTE
    file_bytes: Positive = 200 * MEGABYTE
    file_pages: Positive = 3_000
    redirects: Positive = 10
    fetch_seconds: Annotated[float, Meta(gt=0)] = 30
    model_seconds: Annotated[float, Meta(gt=0)] = 600
    folder_files: Positive = 100_000
    report_bytes: Positive = 5 * MEGABYTE
    parallel_runs: Positive = 3


class Effort(Record, frozen=True):
    """What a depth allows each section, and asks of it."""

    rounds: Positive
    queries: Positive  # A round.
    pages: Positive  # New pages a round.
    claims: Positive
    sources: Positive
    turns: Positive = 5  # Of a researcher, a round.


class Method(Record, frozen=True):
    quick: Effort = Effort(rounds=1, queries=2, pages=3, claims=3, sources=2, turns=4)
    standard: Effort = Effort(rounds=3, queries=3, pages=4, claims=6, sources=3)
    deep: Effort = Effort(rounds=5, queries=5, pages=6, claims=12, sources=5, turns=6)
    coverage_target: Positive = 80
    least_gain: Positive = 5
    repair_cycles: Positive = 3
    least_words: Positive = 800


class Cap(Record, frozen=True):
    cost: Annotated[float, Meta(gt=0)]  # Dollars.
    tokens: Positive  # Where the price is unknown.


class Caps(Record, frozen=True):
    """What may be spent where the user sets no cap."""

    quick: Cap = Cap(2, 2_000_000)
    standard: Cap = Cap(5, 6_000_000)
    deep: Cap = Cap(15, 20_000_000)
    question: Cap = Cap(1, 400_000)  # One that is not about a run, as to a collection.


class LocalModels(Record, frozen=True):
    """The models that run on this machine: each a hub name, a folder, or none."""

    embedding: str = "sentence-transformers/all-MiniLM-L6-v2"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    multilingual: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    multilingual_reranker: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    comparer: str = "cross-encoder/nli-deberta-v3-xsmall"
    judge: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    multilingual_judge: str = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
    background: bool = True


class McpServer(Record, frozen=True):
    """An MCP server, started by `command` or reached at `url`, one of whose tools Footnote calls."""

    name: str
    tool: str
    role: Literal["search", "fetch", "data"] = "search"
    argument: str = ""  # The tool's parameter for the query or URL; by default its first required one.
    command: tuple[str, ...] = ()
    url: str = ""
    env: tuple[str, ...] = ()  # Names of the variables that the command may see.
    paid: bool = False
    tools: tuple[str, ...] = ()  # Of a data server, more that a model may call, besides those marked as read-only.


class Options(Record, frozen=True):
    model: str = ""  # none, anthropic:ID, openai:ID or ollama:ID. Empty until resolved for a run.
    reader_model: str = ""  # Empty: the same as `model`.
    judge: JudgeKind = "model"
    judge_model: str = ""  # One local judge for all languages. Empty: those of `models`.
    screen: bool = False
    review: bool | None = None  # None: on, except at quick depth.
    search: tuple[str, ...] = ()  # Empty: the keyless chain.
    allow_net: tuple[str, ...] = ()
    archive: bool = True
    contact: str = ""  # Goes into the User-Agent.
    fresh_days: Annotated[int, Meta(ge=0)] = 0
    anthropic_workspace: str = ""
    prices: tuple[str, ...] = ()  # Each is ID=IN/OUT, in dollars per million tokens.
    vault: str = ""
    mcp: tuple[McpServer, ...] = ()
    models: LocalModels = LocalModels()
    limits: Limits = Limits()
    method: Method = Method()
    caps: Caps = Caps()
    # The rest belong to one run, not to the settings file.
    folder: str = ""  # Where the report goes, unless `out` or `vault` says otherwise.
    out: str = ""
    yes: bool = False
    offline: bool = False  # No model is downloaded.
    interview: bool = False
    edit_plan: bool = False
    attended: Attendance = ""  # Where a person can be asked whether a private query may be sent.
    servers: dict[str, str] = {}  # By model provider, the server that its variable named when the run was started.
    fingerprints: dict[str, str] = {}  # By variable, a few bits of a hash of the key; empty where there was none.
