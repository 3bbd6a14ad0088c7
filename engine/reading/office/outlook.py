"""Outlook's messages (.msg). Their fields are streams, named by the property numbers of [MS-OXPROPS]."""

import struct
from datetime import datetime, timedelta
from typing import Any

from engine.reading.decoding import RawDocument, decode
from engine.reading.formats.mail import Letter, letter_page
from store.records.evidence import Page

SUBJECT, SENDER, TO, BODY, HTML_BODY, ATTACHMENT_NAME = "0037", "0C1A", "0E04", "1000", "1013", "3707"
SENT = 0x0039_0040
WINDOWS_EPOCH = datetime(1601, 1, 1)


def read_message(streams: Any, raw: RawDocument) -> Page:
    def field(number: str, folder: str = "") -> str:
        for kind in ("001F", "001E", "0102"):
            if streams.exists(name := f"{folder}__substg1.0_{number}{kind}"):
                data = streams.openstream(name).read()
                return str(data.decode("utf-16-le", "replace") if kind == "001F" else decode(data)).rstrip("\0")
        return ""

    fixed = streams.openstream("__properties_version1.0").read()[32:]
    values = dict(struct.iter_unpack("<I4xQ", fixed[: len(fixed) // 16 * 16]))
    sent = WINDOWS_EPOCH + timedelta(microseconds=values.get(SENT, 0) % 2**60 // 10)
    folders = dict.fromkeys(path[0] for path in streams.listdir() if path[0].startswith("__attach"))
    letter = Letter(
        field(SUBJECT),
        field(SENDER),
        field(TO),
        sent.date().isoformat() if SENT in values else "",
        field(BODY),
        field(HTML_BODY),
        tuple(field(ATTACHMENT_NAME, f"{folder}/") for folder in folders),
    )
    return letter_page([letter], raw)
