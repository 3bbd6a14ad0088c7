"""One JSON file on which a stranger can run the gates offline."""

import hashlib
import json
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from engine.derived.inputs import users_words
from engine.errors import BadInput
from engine.exports.bundle_contents import Bundle, packed
from engine.exports.formats import Output
from store.records.dossier import Dossier
from store.records.report import Check, Report

MARK, VERSION = "footnote_bundle", 1


def export(dossier: Dossier, report: Report) -> Output:
    bundle, warnings = packed(dossier, report), []
    if verdicts_of(check := bundle.checked()) != verdicts_of(report.check):
        fuller = packed(dossier, report, told=users_words(dossier.run.brief)[1:])
        if verdicts_of(fuller_check := fuller.checked()) != verdicts_of(check):
            bundle, check = fuller, fuller_check
            warnings.append("The bundle holds the brief's goal, scope and notes, as an inference rests on them.")
    if own := [f"[{source.number}]" for source in bundle.sources if source.own]:
        warnings.append(f"The bundle holds the whole text of the sources that you supplied: {', '.join(own)}.")
    if check.red and not report.check.red:
        warnings.append("The report passed its gates when it was made, but fails them now. See `footnote check`.")
    contents = json.loads(msgspec.json.encode(replace(bundle, verdicts=check)))
    sealed = {MARK: VERSION, "sha256": hashes_of(contents), **contents}
    return Output(json.dumps(sealed, ensure_ascii=False, indent=1).encode() + b"\n", tuple(warnings))


def verdicts_of(check: Check) -> list[str]:
    return [statement.verdict for statement in check.statements]


def hashes_of(contents: dict[str, Any]) -> dict[str, str]:
    """Hashes each part of a bundle by its values, so that line endings and indentation may change on the way."""
    parts = {f"source {source['number']}": source for source in contents["sources"]}
    parts = {"report": contents["report"], **parts, "records": contents["records"], "verdicts": contents["verdicts"]}
    return {
        name: hashlib.sha256(json.dumps(part, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
        for name, part in parts.items()
    }


def is_bundle(path: Path) -> bool:
    """Whether a file opens with a brace, as a bundle does and no report."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(256)
    return start.decode(json.detect_encoding(start), "ignore").lstrip().startswith("{")


def read_bundle(path: Path, most_bytes: int) -> tuple[Bundle, list[str]]:
    """The bundle, and the names of the parts that no longer match their hashes."""
    if path.stat().st_size > most_bytes:
        raise BadInput(f"{path} is over the limit file_bytes = {most_bytes:,}. Raise it in the settings.")
    try:
        data = path.read_bytes()
        sealed = json.loads(data.decode(json.detect_encoding(data), "replace"))
        if MARK not in sealed:
            raise BadInput(f"{path} is JSON, but no bundle. Make one with `footnote export RUN --format bundle`.")
        if (version := msgspec.convert(sealed[MARK], int)) > VERSION:
            raise BadInput(f"{path} is a bundle of version {version}, and this reads {VERSION}. Upgrade Footnote.")
        bundle = msgspec.json.decode(json.dumps(sealed), type=Bundle)
        recorded, actual = dict(sealed["sha256"]), hashes_of(sealed)
    except (ValueError, KeyError, TypeError, RecursionError, msgspec.MsgspecError) as error:
        raise BadInput(f"{path} is a damaged bundle ({error}). Ask for it again.") from error
    return bundle, [name for name in actual | recorded if recorded.get(name) != actual.get(name)]
