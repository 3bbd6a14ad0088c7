"""A run's questions to the user, one at a time."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList

from store.records.orders import Answer
from store.records.run import Waiting
from tui.screens.base import Dialog
from tui.widgets.bars import KeyBar
from tui.widgets.fields import TextField
from tui.widgets.wrapped import Wrapped
from tui.words import GOOD, MUTED, line, lines

TITLES = {"interview": "Interview", "clarify": "Before the research starts"}


class Questions(Dialog[Answer | None]):
    """`answers` belongs to the caller, so that they outlast a look at the screen behind."""

    BINDINGS = [
        Binding("enter", "answer", "answer", priority=True),
        Binding("ctrl+s", "skip", "skip the rest"),
        Binding("shift+tab", "back", "back"),
        Binding("escape", "dismiss(None)", "later"),
    ]

    def __init__(self, waiting: Waiting, answers: list[str]) -> None:
        super().__init__()
        self.waiting, self.answers = waiting, answers
        self.field = TextField()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = TITLES[self.waiting.kind]
            yield Wrapped(Content(), 14, "about")
            yield self.field
            yield KeyBar()

    def on_mount(self) -> None:
        refused = 0 < len(self.waiting.questions) <= len(self.answers)
        self.ask(self.answers.pop() if refused else "")

    def ask(self, typed: str = "") -> None:
        questions = self.waiting.questions
        if len(self.answers) >= len(questions):
            self.dismiss(Answer(tuple(self.answers)))
            return
        question = questions[len(self.answers)]
        text = lines(question.text, "bold $foreground")
        if question.recommended:
            text += Content.assemble(("\n\nRecommended: ", MUTED), line(question.recommended, GOOD))
        self.query_one(Wrapped).show(text)
        self.query_one(".dialog").border_subtitle = f"{len(self.answers) + 1} of {len(questions)}"
        self.field.placeholder = (
            "Enter accepts that, or type your own answer" if question.recommended else "Your answer"
        )
        self.field.replace(typed, (0, 0), self.field.document.end, maintain_selection_offset=False)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back" or bool(self.answers)

    def action_answer(self) -> None:
        if len(self.answers) < len(self.waiting.questions):
            self.answers.append(self.field.text.strip() or self.waiting.questions[len(self.answers)].recommended)
            self.ask()

    def action_back(self) -> None:
        self.ask(self.answers.pop())

    def action_skip(self) -> None:
        self.dismiss(Answer((*self.answers, self.field.text.strip())))


class PrivateQueries(Dialog[Answer | None]):
    """Lets the user tick the queries that may leave the machine. None is ticked at first."""

    BINDINGS = [
        Binding("space", "tick", "tick", priority=True),
        Binding("a", "tick_all", "tick all"),
        Binding("enter", "answer", "send the ticked", priority=True),
        Binding("escape", "dismiss(None)", "later"),
    ]

    def __init__(self, waiting: Waiting) -> None:
        super().__init__()
        self.questions = waiting.questions
        self.ticked: set[int] = set()
        self.rows = OptionList(*map(self.row, range(len(self.questions))), compact=True)

    def row(self, index: int) -> Content:
        box = ("[x] ", GOOD) if index in self.ticked else ("[ ] ", MUTED)
        return Content.assemble(box, line(self.questions[index].text))

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "Searches with words from your own sources"
            yield Wrapped(line("Only those that you tick leave this machine. The run goes on either way."), 3, "about")
            yield self.rows
            yield KeyBar()

    def on_mount(self) -> None:
        self.rows.highlighted = 0

    def show(self, ticked: set[int]) -> None:
        self.ticked = ticked
        for index in range(len(self.questions)):
            self.rows.replace_option_prompt_at_index(index, self.row(index))

    def action_tick(self) -> None:
        self.show(self.ticked ^ {self.rows.highlighted or 0})

    def on_option_list_option_selected(self) -> None:
        self.action_tick()

    def action_tick_all(self) -> None:
        self.show(set(range(len(self.questions))))

    def action_answer(self) -> None:
        self.dismiss(Answer(tuple("yes" if index in self.ticked else "no" for index in range(len(self.questions)))))
