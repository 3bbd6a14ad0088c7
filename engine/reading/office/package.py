"""The zip archive that an office file is: its size when unpacked, and its XML parts."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from lxml import etree

from engine.reading.errors import Unreadable, too_large
from engine.reading.stopping import stop_if_unwanted
from store.records.options import Limits

BYTES_PER_NODE = 100  # What a parsed XML element or text takes in memory, at the least.
XML_PARTS = ("xml", "rels")


def check_unpacked_size(package: zipfile.ZipFile, limits: Limits, *, as_trees: bool) -> None:
    size = sum(member.file_size for member in package.infolist())
    if size > limits.file_bytes:
        raise too_large(limits)
    for member in package.infolist():
        if member.flag_bits & 1:
            raise Unreadable("protected by a password")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("damaged file (a compression that Office does not use)")
        # Read in pieces, a member that lies about its size fails its checksum before it fills the memory.
        with package.open(member) as stream:
            while piece := stream.read(1 << 20):
                if as_trees and member.filename.endswith(XML_PARTS):
                    size += BYTES_PER_NODE * (piece.count(b"<") - piece.count(b"></"))
                if size > max(limits.file_bytes, Limits().file_bytes):
                    raise too_large(limits)


def xml_part(package: zipfile.ZipFile, name: str) -> Any:
    """An empty element if the package has no such part."""
    if name not in package.namelist():
        return etree.Element("none")
    try:
        return etree.fromstring(package.read(name), etree.XMLParser(resolve_entities=False, remove_comments=True))
    except etree.XMLSyntaxError:
        raise Unreadable(f"damaged file (its part {name} is not valid XML)") from None


def elements(package: zipfile.ZipFile, name: str, *tags: str) -> Iterator[Any]:
    """Each is dropped after use, so that a part of any size can be read."""
    if name not in package.namelist():
        return
    with package.open(name) as stream:
        try:
            for _, element in etree.iterparse(stream, tag=[f"{{*}}{tag}" for tag in tags], resolve_entities=False):
                stop_if_unwanted()
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        except etree.XMLSyntaxError:
            raise Unreadable(f"damaged file (its part {name} is not valid XML)") from None


def attribute(element: Any, name: str) -> str:
    """By its local name, since each format has several namespaces for it. Empty if it or the element is absent."""
    found = () if element is None else (value for key, value in element.items() if key.rpartition("}")[2] == name)
    return str(next(iter(found), ""))


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def repacked(package: zipfile.ZipFile, changed: Mapping[str, Any]) -> bytes:
    """With the changed parts, and without the bytes of its pictures."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as new:
        for name in dict.fromkeys(package.namelist()):
            if name in changed:
                new.writestr(name, etree.tostring(changed[name], encoding="utf-8"))
            else:
                new.writestr(name, package.read(name) if name.endswith((*XML_PARTS, "mimetype")) else b" ")
    return file.getvalue()
