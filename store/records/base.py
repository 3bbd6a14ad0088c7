"""What all stored values share."""

import hashlib

import msgspec


class Record(msgspec.Struct, frozen=True):
    """A value that is stored as JSON. A new field needs a default, so that older rows still load."""


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()
