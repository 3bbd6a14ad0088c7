import io

from shell import footnote


def test_a_setting_is_set_read_and_unset():
    assert footnote("config", "set", "search", "arxiv", "openalex").code == 0
    assert footnote("config", "get", "search").out == "arxiv, openalex\n"
    assert footnote("config", "get", "search", "--json").json == ["arxiv", "openalex"]
    assert footnote("config", "unset", "search").code == 0
    assert footnote("config", "--json").json["settings"]["search"] == []


def test_a_wrong_name_or_value_is_one_line_and_exit_2():
    results = [footnote("config", "get", "jugde"), footnote("config", "set", "fresh_days", "-1")]

    assert [(result.code, result.err) for result in results] == [
        (2, "footnote: There is no setting 'jugde'. Did you mean 'judge'?\n"),
        (2, "footnote: fresh_days cannot be '-1'. Expected `int` >= 0.\n"),
    ]


def test_a_piped_key_is_saved_and_never_shown(home, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("sk-ant-secret\n"))

    saved, listed, as_json = footnote("config", "key", "anthropic"), footnote("config"), footnote("config", "--json")

    assert "secret" not in saved.out + saved.err + listed.out + as_json.out
    assert as_json.json["keys"]["anthropic"] == str(home / "keys.json")
    assert as_json.json["settings"]["model"] == "anthropic:claude-sonnet-5-6"
    footnote("config", "key", "anthropic", "--delete")
    assert footnote("config", "get", "model").out == "none\n"


def test_setting_what_a_variable_overrides_says_so(monkeypatch):
    monkeypatch.setenv("FOOTNOTE_JUDGE", "none")

    assert footnote("config", "set", "judge", "local").err.endswith("FOOTNOTE_JUDGE is set, and is used instead.\n")
