import os
import stat

import keyring
import pytest

from engine.errors import BadInput
from engine.settings.keys import api_key, forget_key, key_source, save_key


def test_without_a_keyring_a_key_goes_to_a_file_for_its_owner_alone(home):
    path = home / "keys.json"

    assert save_key("brave", " BSA-secret\n") == str(path)
    assert (api_key("brave"), key_source("brave"), api_key("exa")) == ("BSA-secret", str(path), None)
    assert os.name == "nt" or stat.S_IMODE(path.stat().st_mode) == 0o600


def test_with_a_keyring_no_key_stays_on_the_disk(home, monkeypatch):
    save_key("exa", "older-secret")
    ring = {}
    monkeypatch.setattr(keyring, "set_password", lambda system, user, key: ring.update({user: key}))
    monkeypatch.setattr(keyring, "get_password", lambda system, user: ring.get(user))
    monkeypatch.setattr(keyring, "delete_password", lambda system, user: ring.pop(user))

    assert (save_key("exa", "newer-secret"), api_key("exa")) == ("the system keyring", "newer-secret")
    assert "secret" not in (home / "keys.json").read_text()
    forget_key("exa")
    assert (ring, api_key("exa")) == ({}, None)


def test_the_environment_beats_a_saved_key(monkeypatch):
    save_key("tavily", "saved")
    monkeypatch.setenv("TAVILY_API_KEY", "exported")

    assert (api_key("tavily"), key_source("tavily")) == ("exported", "TAVILY_API_KEY")


@pytest.mark.parametrize("key", ["", "secret two", "secret\r\nX-Header: 1", "“secret”"])
def test_a_mangled_key_is_refused_without_being_shown(key):
    with pytest.raises(BadInput, match="Copy the key again") as refusal:
        save_key("openai", key)

    assert "secret" not in str(refusal.value)
