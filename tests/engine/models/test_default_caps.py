"""The caps that hold where the user sets none."""

import editing
import pytest
from shell import footnote
from web import QUESTION

from engine.models.caps import under_caps
from store.records.brief import Brief
from store.records.options import Options

SONNET = "anthropic:claude-sonnet-5-6"


@pytest.fixture(autouse=True)
def answers(monkeypatch):
    editing.teach(monkeypatch)


@pytest.mark.parametrize(
    ("brief", "model", "caps"),
    [
        (Brief("Why?"), SONNET, (5, None)),
        (Brief("Why?", depth="deep"), SONNET, (15, None)),
        (Brief("Why?", depth="quick"), "openai:unheard-of@https://models.example", (None, 2_000_000)),
        (Brief("Why?", max_tokens=90_000_000), SONNET, (None, 90_000_000)),
        (Brief("Why?"), "none", (None, None)),
    ],
)
def test_a_depth_has_a_cap_in_dollars_or_tokens_until_the_user_sets_one(brief, model, caps):
    capped = under_caps(brief, Options(model=model))

    assert (capped.max_cost, capped.max_tokens) == caps


def test_the_default_cap_is_shown_first_binds_the_run_and_leaves_room_for_later(web, model):
    footnote("config", "set", "caps.quick.cost", "0.3")

    estimate = footnote("estimate", QUESTION, "--depth", "quick", "--json").json
    run = footnote("research", QUESTION, "--depth", "quick", "--plain", *web.flags)

    assert (estimate["cost"], run.code) == (0.24, 0)
    assert run.err.index("The cap is $0.30") < run.err.index("Round 1")
    assert footnote("ask", "last", "What is the busy timeout?").code == 0


def test_a_spent_default_cap_refuses_more_work_until_it_is_raised(web, model, db):
    run = web.research("--depth", "quick").json
    with db.conn:
        db.execute("update journal set cost = 2 where label = 'plan'")

    asked = [footnote("ask", run["id"], "What is the busy timeout?", *flags) for flags in ((), ("--max-cost", "3"))]

    assert ([each.code for each in asked], "cap of $2.00" in asked[0].err) == ([2, 0], True)
