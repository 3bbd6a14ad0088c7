"""The dialogs in which a run asks the user something."""

from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList

from store.records.orders import Answer
from store.records.run import Waiting
from tui.dialogs.base import Dialog, WrappedText
from tui.dialogs.choices import CHOICE_WIDTH
from tui.formatting import GOOD, MUTED, line, lines
from tui.widgets.fields import TextField
from tui.widgets.wrap import wrap

TITLES = {"interview": "Interview", "clarify": "Before the research starts"}


class QuestionsDialog(Dialog[Answer | None]):
    """Asks one question at a time. `answers` belongs to the caller, so they outlast a look at the screen behind."""

    BINDINGS = [
        Binding("enter", "answer", "answer", priority=True),
        Binding("ctrl+s", "skip", "skip the rest"),
        Binding("shift+tab", "back", "back"),
        Binding("escape", "dismiss(None)", "later"),
    ]

    def __init__(self, waiting: Waiting, answers: list[str]) -> None:
        self.waiting, self.answers = waiting, answers
        self.question, self.field = WrappedText(Content(), 14, "about"), TextField()
        super().__init__(TITLES[waiting.kind], self.question, self.field)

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
        self.question.show(text)
        self.box.border_subtitle = f"{len(self.answers) + 1} of {len(questions)}"
        self.field.placeholder = (
            "Enter accepts that, or type your own answer" if question.recommended else "Your answer"
        )
        self.field.set_text(typed)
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


class PrivateQueriesDialog(Dialog[Answer | None]):
    """Lets the user tick the queries that may leave the machine. None is ticked at first."""

    BINDINGS = [
        Binding("space", "tick", "tick", priority=True),
        Binding("a", "tick_all", "tick all"),
        Binding("enter", "answer", "send the ticked", priority=True),
        Binding("escape", "dismiss(None)", "later"),
    ]

    def __init__(self, waiting: Waiting) -> None:
        self.questions = waiting.questions
        self.ticked: set[int] = set()
        self.rows = OptionList(*map(self.row, range(len(self.questions))), compact=True)
        self.rows.highlighted = 0
        about = "Only the ticked ones leave this machine. The run goes on either way."
        super().__init__("Searches with words from your own sources", self.rows, about=about)

    def row(self, index: int) -> Content:
        box = ("[x] ", GOOD) if index in self.ticked else ("[ ] ", MUTED)
        return Content("\n").join(wrap(line(self.questions[index].text), CHOICE_WIDTH, Content.styled(*box)))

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
