"""Sources, quotes and claims."""

from typing import Literal, Self

from msgspec import UNSET, UnsetType

from store.records.base import Record

Tier = Literal["primary", "secondary", "tertiary"]
Basis = Literal["VERIFIED", "SOURCED", "REASONED", "ESTIMATED", "PROPOSED"]
Polarity = Literal["supports", "refutes", "neutral"]
ClaimKind = Literal["fact", "opinion", "hypothesis", "inference"]
BlockType = Literal[
    "architecture", "comparison", "fact", "warning", "procedure", "example",
    "data", "timeline", "framework", "checklist", "taxonomy",
]  # fmt: skip
INFERRED: tuple[Basis, ...] = ("REASONED", "ESTIMATED")  # These rest on premises, with no quote of their own.
# The weights from which a claim bears on its question, and from which it answers it.
BEARS, ANSWERS = 0.3, 0.8
QUERY_SCHEME = "sql:"
CUT_TO_FIT = "the parts of a very long text that match the question"  # As a page's `via`.


class Link(Record, frozen=True):
    text: str
    url: str


class Unread(Record, frozen=True):
    """The part of a document that its stored text lacks."""

    share: float
    scans: tuple[int, ...] = ()  # The pages that are only pictures. With none, the text was cut for its length.


class Page(Record, frozen=True):
    """A document as stored.

    `text` is plain but for its structure: blank lines between blocks, `#` headings, `- ` items,
    fenced code, pipe tables under their header row, and a form feed between the pages of a PDF.
    """

    url: str
    title: str
    text: str
    site: str = ""  # The publisher's own name for itself.
    author: str = ""
    published: str = ""  # YYYY, YYYY-MM or YYYY-MM-DD.
    modified: str = ""
    paged: bool = False  # Quotes from it carry a page number.
    links: tuple[Link, ...] = ()
    via: str = ""  # Where the text came from, if not from `url`: a provider's copy or an archive.
    unread: Unread | None = None
    # The pages, from 1, whose text is by OCR. Unset is false and is not written, so older digests and bundles hold.
    ocr: tuple[int, ...] | UnsetType = UNSET

    @property
    def dated(self) -> str:
        """When it was published, and when it was updated if that was later."""
        return ", ".join(filter(None, (self.published, f"updated {self.modified}" * (self.modified > self.published))))

    @property
    def query(self) -> str:
        """The SQL whose result it is, or ""."""
        return self.text.partition("```sql\n")[2].partition("\n```")[0] if self.url.startswith(QUERY_SCHEME) else ""


class Validator(Record, frozen=True):
    """How a site marked the version of a page that it sent."""

    url: str  # After redirects.
    etag: str = ""
    modified: str = ""


class Source(Record, frozen=True):
    number: int
    page: Page
    tier: Tier
    accessed: str
    note: str = ""  # How far it can be trusted.
    own: bool = False  # The user supplied it.
    distrusted: bool = False
    stale: bool = False  # It is a copy stored on `accessed`, which its site did not confirm for this run.


class Quote(Record, frozen=True):
    """One contiguous span of a source's stored text."""

    source: int
    start: int
    end: int
    text: str
    page: int | None = None

    @classmethod
    def cut(cls, source: Source, start: int, end: int) -> Self:
        text = source.page.text
        page = text.count("\f", 0, start) + 1 if source.page.paged else None
        return cls(source.number, start, end, text[start:end], page)

    def overlaps(self, other: Self) -> bool:
        return self.source == other.source and self.start < other.end and other.start < self.end


class Claim(Record, frozen=True):
    id: str  # c1, c2, ...
    section: str
    text: str
    quotes: tuple[Quote, ...]
    block: BlockType = "fact"
    kind: ClaimKind = "fact"
    polarity: Polarity = "supports"
    basis: Basis = "SOURCED"
    option: str = ""  # In a comparison, the option that it is about.
    round: int = 0
    weight: float = 0  # How directly it answers its section, from 0 to 1.


class Note(Record, frozen=True):
    """Writing context: something about the research, not about its subject."""

    kind: Literal["context", "fallback", "missing", "struck", "kept"]
    text: str
    section: str = ""
