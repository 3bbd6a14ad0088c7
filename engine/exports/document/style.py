"""The look of the exports: the built-in style, under the user's style.toml."""

import tomllib
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from engine.assets import asset_table
from engine.errors import BadInput
from engine.report.files import read_report_file
from engine.settings.folders import config_folder
from store.records.options import MEGABYTE

Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]
Font = Annotated[str, Meta(pattern=r"^[\w .+-]+$")]
Fonts = Annotated[tuple[Font, ...], Meta(min_length=1)]
TRADITIONAL = {"hant", "tw", "hk", "mo"}


class Colours(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: Colour
    muted: Colour
    accent: Colour
    tint: Colour
    rule: Colour
    good: Colour
    warning: Colour
    bad: Colour


class Typefaces(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    body: Fonts
    heading: Fonts
    code: Fonts
    office: Font


class Style(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    paper: Literal["a4", "us-letter"]
    size: Annotated[float, Meta(ge=6, le=24)]
    footer: str
    colours: Colours
    fonts: Typefaces
    scripts: dict[str, Fonts]

    def script_fonts(self, language: str) -> tuple[str, ...]:
        """The fonts for other scripts, the language's own first: Japanese and Chinese draw characters differently."""
        code, *rest = language.lower().split("-")
        own = self.scripts.get("zh-Hant" if code == "zh" and TRADITIONAL & set(rest) else code, ())
        return tuple(dict.fromkeys((*own, *(font for fonts in self.scripts.values() for font in fonts))))

    def colour(self, name: str) -> str:
        """The named colour as Office writes it."""
        return str(getattr(self.colours, name or "text")).removeprefix("#").upper()


def load_style() -> Style:
    path, values = config_folder() / "style.toml", dict(asset_table("styles/export.toml"))
    try:
        own = tomllib.loads(read_report_file(path, MEGABYTE)) if path.exists() and path.stat().st_size else {}
        for key, value in own.items():
            both_tables = isinstance(value, dict) and isinstance(values.get(key), dict)
            values[key] = values[key] | value if both_tables else value
        return msgspec.convert(values, Style)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise BadInput(f"{path} is no valid style: {error}. Mend that, or remove the file.") from error
