import scripted
from shell import footnote
from web import QUESTION


def estimate(web, *flags):
    return footnote("estimate", QUESTION, "--json", *web.flags, *flags).json


def test_the_estimate_allows_for_the_planners_playbooks_and_says_what_it_is_without_them(web, model):
    most, plain = estimate(web), estimate(web, "--playbook", "none")

    assert most["without_playbooks"] == plain.pop("without_playbooks") == plain
    assert (plain["rounds"], most["rounds"] > 3, most["allowance"] > plain["allowance"]) == (3, True, True)


def test_a_plan_for_one_complex_fact_stays_inside_the_estimate(web, model):
    model.replaced = {
        "plan": lambda user: scripted.plan(user) | {"one_fact": True, "complexity": "complex"},
        "reflect": lambda user: scripted.reflect(user, answered=False),
    }

    result = web.research("--no-review").json

    assert (result["stop_reason"], result["stats"]["rounds"]) == ("rounds", 2)
