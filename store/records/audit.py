"""What an audit keeps of the report that it checks."""

from store.records.base import Record
from store.records.report import Statement


class Reference(Record, frozen=True):
    number: int
    url: str  # Empty if the report gives none.
    title: str = ""
    listed: bool = True  # False for a citation that the report's list lacks.


class AuditedText(Record, frozen=True):
    """The text itself is kept, so that the audit can be resumed whatever becomes of the file."""

    text: str = ""
    references: tuple[Reference, ...] = ()
    has_lines: bool = False
    html: str = ""
    unread: dict[int, str] = {}  # By reference, why it could not be read.
    statements: tuple[Statement, ...] = ()
