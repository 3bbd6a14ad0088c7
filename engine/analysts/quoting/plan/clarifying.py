"""What to ask when a question is too vague to plan well, and what the answers add to it."""

from engine.analysts.quoting.plan.request import Ask, asks_in
from engine.text.cues import LANGUAGES, cue, has
from engine.text.keywords import exclusions_in, keywords, unique
from engine.text.language import wording
from engine.text.words import word_count
from store.records.brief import Brief, Question
from store.records.plan import Plan

TOPIC_WORDS, JUDGMENT_WORDS = 3, 6


def questions_for(brief: Brief, plan: Plan) -> tuple[Question, ...]:
    text, language = brief.question.strip(), plan.language
    settled = brief.clarifications or brief.goal or brief.scope_in or brief.notes or brief.sources
    if settled or plan.options or has("just_go", text):
        return ()
    if _is_bare_judgment(text):
        return (Question(wording(language, "purpose"), wording(language, "purpose_answer"), "goal"),)
    if _is_bare_topic(text):
        return (Question(wording(language, "scope", subject=text), wording(language, "scope_answer"), "scope_in"),)
    return ()


def asks_beside(brief: Brief) -> list[Ask]:
    """What the user said beside the question. For a follow-up, the first plan has covered that."""
    if any(has("follow_up_note", note) for note in brief.notes[-1:]):
        return []
    return _asks_of([*_answers(brief), *(note for note in brief.notes if not has("planners_note", note))])


def narrowed(brief: Brief, asks: list[Ask], added: list[Ask], language: str) -> list[Ask]:
    """All the asks. What the user named of a vague question is what the report is about, and so joins its title."""
    text, named = brief.question.strip(), _asks_of(_answers(brief))
    if not (named and added) or not (_is_bare_topic(text) or _is_bare_judgment(text)):
        return asks + added
    aspects = wording(language, "comma").join(ask.text for ask in named)
    main = Ask(wording(language, "pair", subject=text.rstrip("?？"), aspect=aspects))
    return [main, *(ask for ask in added if [ask] != named)]


def _answers(brief: Brief) -> list[str]:
    """The recommended answers add nothing to search for."""
    stock = {wording(language, name) for language in LANGUAGES for name in ("scope_answer", "purpose_answer")}
    said = [*(item.answer for item in brief.clarifications if not item.assumed), brief.scope_in]
    return [text for text in said if text not in stock]


def _asks_of(said: list[str]) -> list[Ask]:
    wanted = [text for each in unique(said) if keywords(text := exclusions_in(each)[0]) and not has("exclusion", text)]
    return [Ask(ask.text, listed=True) for text in wanted for ask in asks_in(text)]


def _is_bare_judgment(text: str) -> bool:
    """As in "Is Rust good?"."""
    rest = keywords(cue("judgment").sub(" ", text))
    return has("judgment", text) and len(rest) <= 1 and word_count(text) <= JUDGMENT_WORDS


def _is_bare_topic(text: str) -> bool:
    asks = any(has(kind, text) for kind in ("one_fact", "open_ended", "explainer", "how-to", "interrogative"))
    return word_count(text) <= TOPIC_WORDS and not asks and not any(map(str.isdigit, text))
