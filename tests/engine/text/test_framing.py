import pytest
from dossiers import page

from engine.text.passages import evidence_at


def as_shown(text, sentence, title="Notes"):
    start = text.index(sentence)
    return evidence_at(page(title, text), start, start + len(sentence))


SAFE = "The stove burns wet wood at 400 degrees."


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (f"## Five common myths\n\n- {SAFE}\n- It needs no flue.", "Five common myths"),
        (f"Myth: {SAFE}\n\nFact: It smokes.", "Myth"),
        (f"## Before version 3\n\n{SAFE}\n\n## Now\n\nIt smokes.", "Before version 3"),
        (f"This article has been retracted by its authors.\n\n{SAFE}", "retracted"),
        (f"{SAFE}\n\nCorrection: the stove burns at 300 degrees, not 400.", "Later corrected"),
        (f"A leaflet makes a promise. {SAFE} That is false.", "false"),
        (f"The figures below are made up.\n\n{SAFE}", "made up"),
        (f"## Häufige Irrtümer\n\n- {SAFE}", "Häufige Irrtümer"),
    ],
)
def test_what_a_page_disowns_reads_with_the_words_that_disown_it(text, label):
    evidence = as_shown(text, SAFE)

    assert evidence.disowned
    assert label in evidence.quote


@pytest.mark.parametrize(
    "text",
    [
        f"## Myths and facts\n\n{SAFE}",
        f"Myth: Wet wood cannot burn.\n\nFact: {SAFE}",
        f"## Myth 2: Wet wood cannot burn at all\n\n{SAFE}",
        f"## Before version 3\n\nIt smoked.\n\n## Now\n\n{SAFE}",
        f"{SAFE}\n\nCorrection: the stove costs 90 pounds, not 80.",
        f"{SAFE} The flag is false by default.",
    ],
)
def test_what_a_page_asserts_near_such_words_is_left_as_it_is(text):
    evidence = as_shown(text, SAFE)

    assert (evidence.disowned, evidence.quote) == (False, SAFE)
