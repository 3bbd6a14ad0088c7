from datetime import date

import pytest

from store.records.brief import Brief
from tui.dialogs.brief import FIELDS, brief_texts, read_brief
from tui.dialogs.form import FieldError


def typed(brief=Brief("Why?"), **texts):  # noqa: B008
    return read_brief(brief, brief_texts(brief) | texts)


def test_the_form_has_every_field_that_is_the_users_to_set():
    assert {field.name for field in FIELDS} == set(Brief.__struct_fields__) - {"clarifications"}


def test_values_are_read_as_people_type_them(tmp_path):
    (tmp_path / "my notes.md").touch()

    brief = typed(
        sources="'my notes.md'\nhttps://a.example/x",
        before="2025-06-30",
        primary_only="yes",
        exclude_sites="a.example, b.example",
        criteria="Names a price, in euros\n\nHas a date",
        max_cost="$.50",
        max_tokens="200,000",
        deadline="1.5",
    )

    assert brief == Brief(
        "Why?",
        sources=(str(tmp_path.resolve() / "my notes.md"), "https://a.example/x"),
        before=date(2025, 6, 30),
        primary_only=True,
        exclude_sites=("a.example", "b.example"),
        criteria=("Names a price, in euros", "Has a date"),
        max_cost=0.5,
        max_tokens=200_000,
        deadline=90,
    )


def test_a_field_that_was_not_touched_keeps_its_value_and_an_emptied_one_is_unset():
    brief = Brief("Why?", sources=("/gone",), deadline=100, notes=("two\nlines",), max_cost=2)

    assert typed(brief, max_cost="") == Brief("Why?", sources=("/gone",), deadline=100, notes=("two\nlines",))


@pytest.mark.parametrize(
    ("name", "text"),
    [("max_cost", "0,50"), ("max_cost", "nan"), ("words", "-3"), ("before", "03/04/2025"), ("sources", "nowhere.pdf")],
)
def test_a_bad_value_names_its_field(name, text):
    with pytest.raises(FieldError) as refusal:
        typed(**{name: text})

    assert refusal.value.name == name
