"""What becomes of a sentence that the gates reject."""

import json
import re

import pytest
import scripted
from directing import act, claim, direct, finish, name_of
from editing import TIMEOUT, text_of

FRENCH = "Un processus Larkbase abandonne après un délai de 5000 millisecondes."


def translate(user):
    texts = json.loads(user.split("\n\n", 1)[1])
    return {key: FRENCH if text == TIMEOUT else text for key, text in texts.items()}


def rejecting_french(user):
    ruled = scripted.judge(user)
    for number in re.findall(r"^(\d+)\. .*abandonne", user, re.MULTILINE):
        ruled["verdicts"][int(number) - 1]["verdict"] = "unsupported"
    return ruled


@pytest.mark.parametrize(("judge", "kept"), [(scripted.judge, True), (rejecting_french, False)])
def test_a_quote_comes_with_its_translation_if_the_judge_passes_that(web, model, judge, kept):
    model.replaced = {
        "read": lambda user: scripted.read(user, most=30),
        "write": lambda user: scripted.write(user).replace("5000 milliseconds", "9000 milliseconds"),
        "translate": translate,
        "judge": judge,
    }

    result = web.research("--depth", "quick", "--language", "fr")

    text = text_of(result)
    assert (result.code, "9000" in text, f"> {TIMEOUT}" in text, FRENCH in text) == (0, False, True, kept)
    assert "[UNCHECKED]" not in text


def test_a_sentence_of_which_nothing_is_left_is_struck_and_not_asked_about_again(web, model):
    model.replaced = {
        "read": lambda user: scripted.read(user, most=30),
        "write": lambda user: scripted.write(user).replace("5000 milliseconds", "9000 milliseconds"),
        "rewrite": lambda user: {"sentences": [{"number": n, "text": ""} for n in range(1, 9)]},
    }

    text = text_of(web.research("--depth", "quick"))

    assert ("9000" in text, "was struck" in text, len(model.messages("rewrite"))) == (False, True, 1)


def test_a_sentence_is_replaced_by_its_own_part_of_a_long_quote(web, model):
    url = web.server.url + "/locking"
    site, title, text = web.pages[url]
    web.pages[url] = (
        site,
        title,
        text + "".join(f" The {n}th lamp of the hall is lit{' at dusk' * 9}." for n in range(4, 9)),
    )

    def whole_page(user):
        numbers = [claim(words, user)["passages"][0] for words in ("only one writer", "8th lamp")]
        return finish({"passages": list(range(numbers[0], numbers[1] + 1)), "claim": TIMEOUT})

    direct(model, lambda user: act("open", name_of(title, user)), whole_page)
    model.replaced["write"] = lambda user: TIMEOUT.replace("5000", "9000") + " [c1]"

    text = text_of(web.research("--depth", "quick"))

    assert (f"> {TIMEOUT}" in text, "9000" in text, "lamp" in text) == (True, False, False)
