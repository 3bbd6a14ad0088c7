import pytest

from engine.assets import ASSETS
from engine.errors import BadInput
from engine.settings.options import Setting, load_options, set_setting, settings_table
from store.records.options import Effort, Limits, McpServer, Method, Options

SONNET, HAIKU = "anthropic:claude-sonnet-5-6", "anthropic:claude-haiku-5-5"


@pytest.fixture
def config(home):
    home.mkdir()
    return home / "config.toml"


def test_with_nothing_set_there_is_no_model():
    assert load_options(model=None, search=(), out="") == Options(model="none", reader_model="none")


def test_a_key_brings_the_current_models(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-1")

    assert load_options() == Options(model=SONNET, reader_model=HAIKU)


def test_flags_beat_the_environment_which_beats_the_file(config, monkeypatch):
    config.write_text('judge = "none"\narchive = true\nfresh_days = 1\n[limits]\nredirects = 2\nfile_pages = 9')
    monkeypatch.setenv("FOOTNOTE_JUDGE", "local")
    monkeypatch.setenv("FOOTNOTE_LIMITS_REDIRECTS", "3")
    monkeypatch.setenv("FOOTNOTE_SEARCH", "arxiv, searxng:http://localhost:8080")

    assert load_options(judge="model", archive=False, yes=True) == Options(
        model="none",
        reader_model="none",
        archive=False,
        fresh_days=1,
        search=("arxiv", "searxng:http://localhost:8080"),
        limits=Limits(redirects=3, file_pages=9),
        yes=True,
    )


def test_naming_a_model_leaves_no_hosted_reader_behind(config):
    config.write_text(f'model = "{SONNET}"\nreader_model = "{HAIKU}"')

    assert load_options().reader_model == HAIKU
    assert load_options(model="ollama:qwen3").reader_model == "ollama:qwen3"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_like_a_clean_one(config, encoding):
    text = (
        'vault = "ノート"\r\n[method.deep]\r\nrounds = 7\r\n[[mcp]]\r\nname = "w"\r\ntool = "t"\r\ncommand = ["x"]\r\n'
    )
    config.write_bytes(text.encode(encoding))

    options = load_options()

    assert (options.vault, options.mcp) == ("ノート", (McpServer("w", "t", command=("x",)),))
    assert options.method == Method(deep=Effort(rounds=7, queries=5, pages=6, claims=12, sources=5, turns=6))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('# mine\nmodle = "none"', "line 2: There is no setting 'modle'. Did you mean 'model'?"),
        ("[limits]\n\nredirect = 3", "line 3: There is no setting 'limits.redirect'. Did you mean 'limits.redirects'?"),
        ('[limits]\njudge = "none"', "line 2: There is no setting 'limits.judge'. Did you mean 'judge'?"),
        ("\n[limits]\nredirects = 0", "line 3: limits.redirects cannot be 0. Expected `int` >= 1."),
        ("limits.fetch_seconds = inf", "line 1: limits.fetch_seconds cannot be inf."),
        ('judge = "jury"', "line 1: judge cannot be 'jury'. Choose from"),
        ('\nmodel = "sonnet"', "line 2: model: Unknown model 'sonnet'."),
        ("\nmodel = none\n", "line 2 (model): Invalid value."),
        ('search = ["bing"]', "line 1: search: Unknown search provider 'bing'."),
        ('allow_net = "10.0.0/8"', "line 1: allow_net: '10.0.0/8' is not an address range."),
        ('api_key = "sk-1"', "line 1: There is no setting 'api_key'. Keys are saved with"),
        ("yes = true", "line 1: There is no setting 'yes'."),
        ('[[mcp]]\nname = "w"\ntool = "t"\nurl = "http://h"\npayed = true', "line 5: mcp: unknown field `payed`."),
        ('[[mcp]]\nname = "w"\ntool = "t"', "line 1: mcp: Give the server 'w' either a `command` or a `url`."),
    ],
)
def test_a_mistake_in_the_file_names_the_key_and_the_line(config, text, message):
    config.write_text(text)

    with pytest.raises(BadInput) as refusal:
        load_options()

    assert str(refusal.value).startswith(f"{config}, {message}")


def test_a_mistake_elsewhere_names_the_flag_or_the_variable(monkeypatch):
    with pytest.raises(BadInput, match=r"^--allow-net: 'lan' is not an address range"):
        load_options(allow_net=("lan",))
    monkeypatch.setenv("FOOTNOTE_ARCHIVE", "perhaps")
    with pytest.raises(BadInput, match=r"^FOOTNOTE_ARCHIVE cannot be 'perhaps'\. Choose from true, false"):
        load_options()


def test_setting_a_value_keeps_the_rest_of_the_file(config):
    config.write_text('# Mine.\njudge = "none"  # For now.\nmodle = "x"\n\n[limits]\nredirects = 2\n')

    set_setting("judge", "local")
    set_setting("modle", "")
    set_setting("search", "arxiv, openalex")
    set_setting("limits.page_bytes", "5,000,000")

    assert config.read_text() == (
        '# Mine.\njudge = "local"  # For now.\nsearch = ["arxiv", "openalex"]\n\n'
        "[limits]\nredirects = 2\npage_bytes = 5000000\n"
    )


def test_a_bad_value_is_not_saved(config):
    with pytest.raises(BadInput, match="fresh_days cannot be 'soon'"):
        set_setting("fresh_days", "soon")

    assert not config.exists()


def test_every_setting_is_explained_and_can_be_saved_as_it_is_shown(config):
    before = load_options()
    for setting in settings_table():
        assert setting.about, setting.key
        if setting.key != "mcp":
            set_setting(setting.key, setting.text)

    assert load_options() == before


def test_the_table_says_where_a_value_came_from(monkeypatch):
    set_setting("archive", "off")
    monkeypatch.setenv("FOOTNOTE_FRESH_DAYS", "0")

    table = {setting.key: setting for setting in settings_table()}

    about = "Try the archived copy of a page that cannot be read"
    assert table["archive"] == Setting("archive", False, "false", "config.toml", about, ("true", "false"))
    assert (table["fresh_days"].source, table["vault"].source) == ("FOOTNOTE_FRESH_DAYS", "default")


def test_every_setting_is_in_the_manual():
    manual = (ASSETS.parent / "docs" / "settings.md").read_text(encoding="utf-8")

    missing = [setting.key for setting in settings_table() if f"`{setting.key}`" not in manual]

    assert [key for key in missing if key.count(".") < 2 or f"`{key.rpartition('.')[2]}`" not in manual] == []


@pytest.fixture(autouse=True)
def default_models(home, monkeypatch):
    for name in ("MULTILINGUAL", "JUDGE", "MULTILINGUAL_JUDGE", "BACKGROUND"):
        monkeypatch.delenv(f"FOOTNOTE_MODELS_{name}")
