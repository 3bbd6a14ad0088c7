"""Takes the author's folders and credentials out of what goes to other people."""

import re
from pathlib import PurePath

import msgspec
from msgspec.structs import replace

from engine.report.inline import escape_marks
from engine.report.sources import source_row
from store.records.base import to_json
from store.records.dossier import Dossier
from store.records.report import Frame, Report

LOGIN = re.compile(r"(?<=://)[^/?#@]*@")
SECRET = re.compile(
    r"(?<=[?&#])((?:[\w.-]*[_.-])?(?:api_?key|key|token|secret|password|pwd|auth|sig|signature|credential|sessionid)=)[^&#]*",
    re.IGNORECASE,
)


def public_address(address: str) -> str:
    if address.startswith("file:"):
        return "file:" + address.removeprefix("file:").rstrip("/").rpartition("/")[2]
    if PurePath(address).is_absolute():
        return PurePath(address).name or address
    return SECRET.sub(r"\1hidden", LOGIN.sub("", address, count=1))


def for_sharing(dossier: Dossier, report: Report) -> tuple[Dossier, Report]:
    sources = {
        number: replace(source, page=replace(source.page, url=public_address(source.page.url), links=(), via=""))
        for number, source in dossier.sources.items()
    }
    markdown, frame = report.markdown, to_json(report.frame)
    for number, source in dossier.sources.items():
        old, new = (source_row(dossier.plan, each)[2][0].markup for each in (source, sources[number]))
        markdown = markdown.replace(old, new)
    # Gaps names the supplied sources that could not be read, and the files in a supplied folder.
    names = {*dossier.run.brief.sources, *(skip.url for round in dossier.rounds for skip in round.skipped)}
    for name in sorted(names, key=len, reverse=True):
        if (public := public_address(name)) != name:
            markdown = markdown.replace(name, public).replace(escape_marks(name), escape_marks(public))
            frame = frame.replace(to_json(name)[1:-1], to_json(public)[1:-1])  # In whichever of its fields.
    report = replace(report, markdown=markdown, frame=msgspec.json.decode(frame, type=Frame), path="")
    return replace(dossier, sources=sources), report
