"""What to ask when a question is too vague to plan well."""

from engine.analysts.statistics.text.keywords import keywords
from engine.analysts.statistics.text.language import wording
from engine.reading.cues import cue, has
from engine.reading.words import word_count
from store.records.brief import Brief, Question
from store.records.plan import Plan

FEW_WORDS = 3


def questions_for(brief: Brief, plan: Plan) -> tuple[Question, ...]:
    text, language = brief.question.strip(), plan.language
    settled = brief.clarifications or brief.goal or brief.scope_in or brief.notes or brief.sources
    if settled or plan.options or has("just_go", text):
        return ()
    if has("judgment", text) and len(keywords(cue("judgment").sub(" ", text))) <= 1 and word_count(text) <= 6:
        return (Question(wording(language, "purpose"), wording(language, "purpose_answer"), "goal"),)
    asks = any(has(kind, text) for kind in ("one_fact", "open_ended", "explainer", "how-to", "interrogative"))
    if word_count(text) <= FEW_WORDS and not asks and not any(char.isdigit() for char in text):
        return (Question(wording(language, "scope", subject=text), wording(language, "scope_answer"), "scope_in"),)
    return ()
