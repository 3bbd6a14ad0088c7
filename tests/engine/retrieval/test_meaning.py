"""Finding by meaning and saying when there is no answer, as a user meets them."""

import json
from pathlib import Path

import pytest
from shell import footnote

from engine.jobs import embedding
from engine.models.local.encoder import Encoder, encoder_in

LEASE = """# Lease of 4 Mill Lane

## Rent

The Tenant shall pay 900 pounds on the first day of each month.

## Upkeep

The Landlord shall keep the structure and exterior of the Premises in good repair, including gutters and tiles.

## Animals

No dog, cat or bird may be kept at the Premises without written consent.
"""
OFFER = "# Offer of employment\n\nThe Employee is entitled to 28 days of paid annual leave.\n\nPay is reviewed in May."
ROOF = "Who has to fix the leaking roof?"
FILES = ("--source", "papers", "--search", "none", "--json")


@pytest.fixture(autouse=True)
def papers(home):
    Path("papers").mkdir()
    Path("papers/lease.md").write_text(LEASE)
    Path("papers/offer.md").write_text(OFFER)


@pytest.fixture
def embedded(monkeypatch):
    """The texts that are embedded from now on, as in a new process."""
    texts, embed = [], Encoder._embed
    monkeypatch.setattr(Encoder, "_embed", lambda self, text: texts.append(text) or embed(self, text))
    encoder_in.cache_clear()
    yield texts
    encoder_in.cache_clear()


def summary_of(result):
    return Path(result.json["report"]).read_text().split("\n## ")[1]


def test_a_question_in_other_words_is_answered_and_so_is_the_next():
    result = footnote("research", ROOF, *FILES)
    asked = footnote("ask", "last", "Am I allowed to have a pet?", "--json").json

    assert summary_of(result).split("> ")[1].startswith("The Landlord shall keep the structure")
    assert "No dog, cat or bird" in asked["answer"]
    assert "no" not in (result.json["answered"], asked["answered"])


def test_a_question_that_the_sources_lack_is_answered_no_with_the_nearest_passages():
    result = footnote("research", "Why does my sourdough not rise?", *FILES)
    asked = footnote("ask", "last", "Which planet has the most moons?", "--json").json

    assert (result.code, result.json["answered"], asked["answered"]) == (0, "no", "no")
    assert "Coverage: 0% · Answered: no" in Path(result.json["report"]).read_text()
    for text in (summary_of(result).partition("\n\n")[2], asked["answer"]):
        assert text.startswith("We found no answer to the question, though the sources may hold one that we missed.")
        assert "[SOURCED]" in text.partition("only the nearest")[2]
    assert "We searched for “Why does my sourdough not rise?”" in summary_of(result)


def test_documents_are_summarised_each_in_its_own_words():
    result = footnote("research", "Summarise these documents", *FILES)

    assert result.json["answered"] == "yes"
    assert all(words in summary_of(result) for words in ("900 pounds", "good repair", "28 days"))


def test_find_prints_the_best_passages_of_a_source_a_run_or_everything():
    def found(*flags):
        return json.loads(footnote("find", "How many vacation days do I get?", "--json", *flags).out.splitlines()[0])

    best = found("--source", "papers")
    footnote("research", ROOF, "--source", "papers/lease.md", "--search", "none")

    assert (best["url"], best["title"], best["page"]) == (
        Path("papers/offer.md").resolve().as_uri(),
        "Offer of employment",
        None,
    )
    assert "28 days" in best["text"]
    assert found() == best
    assert found("--run", "last")["title"] == "Lease of 4 Mill Lane"


def test_no_vector_is_computed_twice_and_all_go_with_their_text(db, embedded):
    footnote("research", ROOF, *FILES)
    encoder_in.cache_clear()
    embedded.clear()

    footnote("find", "How many vacation days do I get?", "--source", "papers")

    assert (embedded, db.table("vectors").count > 4) == (["How many vacation days do I get?"], True)
    footnote("delete", "last")
    assert db.table("vectors").count == 0


def test_in_a_large_folder_a_passage_with_no_shared_word_is_found_once_the_background_job_is_done(monkeypatch):
    for n in range(90):
        Path(f"papers/{n}.md").write_text(f"# Holiday cottage {n}\n\nGuests get a key.")
    Path("papers/offer.md").write_text(f"# Sheet 7\n\nNothing.\n\n## Part two\n\n{OFFER[23:]}")
    monkeypatch.setenv("FOOTNOTE_MODELS_BACKGROUND", "true")
    jobs = []
    monkeypatch.setattr(embedding, "start_detached", lambda module, *given: jobs.append(given))

    def finds():
        return "28 days" in footnote("find", "How much holiday do staff get?", "--source", "papers").out

    before = finds()
    ((database, model, *folders),) = jobs
    embedding.embed_folders(Path(database), Path(model), folders)

    assert (before, finds(), len(jobs)) == (False, True, 1)


@pytest.mark.parametrize("name", ["none", "nobody/no-such-model"])
def test_without_the_model_a_run_goes_on_by_words_and_says_so(name, monkeypatch, tmp_path):
    monkeypatch.setenv("FOOTNOTE_MODELS_EMBEDDING", name)

    result = footnote("research", "When is the rent paid?", *FILES)

    assert "900 pounds" in summary_of(result)
    assert "matched by their words alone" in Path(result.json["report"]).read_text()
    assert (name in result.err) == (name != "none")
