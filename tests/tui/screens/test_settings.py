from piloting import WIDE, using
from servers import Response, Server

from engine.settings.keys import api_key
from engine.settings.options import load_options


async def test_a_provider_is_set_and_tested_and_a_bad_one_is_refused(db):
    with Server(lambda request: Response(status=403)) as searxng:
        async with using(db, size=WIDE) as user:
            await user.press("f3")
            await user.sees("reader_model")
            await user.press("down", "enter", "x", "enter")
            await user.sees("✗ search")
            await user.press("backspace")
            await user.type(f"searxng:{searxng.url}")
            await user.press("enter")
            await user.sees(f"{searxng.url}.")
            await user.press("t")
            await user.sees("Tested", "✗ search")

        assert searxng.requests
        assert load_options().search == (f"searxng:{searxng.url}",)


async def test_a_key_is_saved_and_never_shown(db):
    async with using(db) as user:
        await user.press("f3")
        await user.sees("key: anthropic")
        await user.press("down", "down", "enter")
        await user.type("sk-secret")
        await user.sees("•••••••••")
        await user.press("enter")
        await user.sees("keys.json")
        assert "secret" not in user.screen

    assert api_key("anthropic") == "sk-secret"


async def test_a_typo_in_the_file_is_named_and_the_app_still_opens(db, home):
    (home / "config.toml").write_text('\nmodle = "none"\n')
    async with using(db, size=WIDE) as user:
        await user.sees("'modle'")
        await user.press("f3")
        await user.sees("Press e to mend the file.", "line 2", "'modle'")
