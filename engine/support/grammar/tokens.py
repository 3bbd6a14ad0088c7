"""The smallest thing that the rules compare."""

from msgspec import Struct

from engine.support.figures.dates import Date
from engine.support.figures.figure import Figure


class Token(Struct, eq=False, gc=False):
    """There is one for every word of every quote. A Struct is quick to make, and the collector passes it by."""

    kind: str  # word, figure, mark (punctuation), or a kind of lexicon entry.
    key: str  # What two tokens must share to mean the same.
    text: str
    value: Figure | Date | None = None
    name: bool = False
    glued: bool = False  # It continues the word of the token before, in an unspaced script.
    # Where it stands, which sentences.py fills in.
    at: int = 0
    clause: int = 0
    segment: int = 0
    role: str = ""  # The preposition or particle that governs it.
    lead: str = ""  # The kind of the function word before it.
    auxiliary: str = ""  # The last "is", "has" or the like before it in its clause.
    means: bool = False  # It is the verb of "by locking".
    under: "Token | None" = None  # The word before the "that" of the clause that it is in.
