"""What can be told from an address without fetching it."""

import ipaddress
import re
from functools import cache, lru_cache
from typing import Any
from urllib.parse import SplitResult, parse_qsl, quote, unquote, unquote_to_bytes, urlencode, urlsplit

TRACKING = re.compile(
    r"utm_\w+|(?:g|d|fb|ms|y|tw|tt)cl[ik]+d|[gw]braid|mc_[ce]id|igshid|_ga|_gl|_hs(?:enc|mi)|mkt_tok|ref_src|srsltid|spm",
    re.IGNORECASE,
)
INDEX_FILE = re.compile(r"/(?:index\.(?:html?|php)|default\.aspx?)$")
ARXIV_PAPER = re.compile(r"/(?:abs|pdf|html)/(.+?)(?:\.pdf)?")
MOBILE_WIKI = re.compile(r"\.m(?=\.wik\w+\.org$)")
FRAGMENT_WORDS = 5
ASK_FOR_CONTACT = "Wikipedia wants to know who asks: run `footnote config set contact EMAIL`"


def web_parts(url: str) -> SplitResult | None:
    """The parts of a well-formed http(s) address."""
    try:
        parts = urlsplit(url.strip())
        is_web = parts.scheme in ("http", "https") and (parts.hostname or "").strip(".") and parts.port != 0
    except ValueError:
        return None
    return parts if is_web else None


def host_of(parts: SplitResult) -> str:
    host = (parts.hostname or "").rstrip(".")
    try:
        return host.encode("idna").decode()
    except UnicodeError:
        return host


def port_of(parts: SplitResult) -> int | None:
    return None if parts.port in (80, 443) else parts.port


def is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def file_name(url: str) -> str:
    parts = urlsplit(url)
    return unquote(parts.path.rstrip("/").rpartition("/")[2]) or parts.hostname or ""


@lru_cache(maxsize=4096)
def canonical(url: str) -> str:
    """One spelling for each document. It is a key, and may not be fetchable."""
    if not (parts := web_parts(url)):
        return url.strip()
    host = MOBILE_WIKI.sub("", host_of(parts).removeprefix("www."))
    steps: list[str] = []
    for step in parts.path.split("/"):
        if step == "..":
            del steps[-1:]
        elif step not in ("", "."):
            steps.append(quote(unquote_to_bytes(step.encode(errors="replace")), safe="!$&'()*+,:;=@"))
    path = INDEX_FILE.sub("", "".join(f"/{step}" for step in steps))
    if host in ("arxiv.org", "export.arxiv.org") and (paper := ARXIV_PAPER.fullmatch(path)):
        host, path = "arxiv.org", f"/abs/{paper[1]}"
    elif host in ("doi.org", "dx.doi.org"):
        host, path = "doi.org", path.lower().replace("%2f", "/")
    fields = parse_qsl(parts.query, keep_blank_values=True, errors="surrogateescape")
    kept = sorted((field for field in fields if not TRACKING.fullmatch(field[0])), key=lambda field: field[0])
    query = f"?{urlencode(kept, errors='backslashreplace')}" if kept else ""
    port = f":{port_of(parts)}" if port_of(parts) else ""
    return f"https://{f'[{host}]' if ':' in host else host}{port}{path}{query}"


@cache
def suffix_list() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


@lru_cache(maxsize=4096)
def publisher(url: str) -> str | None:
    """The registrable domain, or the host where there is none. Files have no publisher."""
    if not (parts := web_parts(url)):
        return None
    host = host_of(parts)
    return host if is_ip_address(host) else suffix_list().privatesuffix(host) or host


def site_rule(site: str) -> SplitResult | None:
    """`site` is as users write it: example.com, *.example.com, .gov, https://www.example.com/blog/."""
    site = site.strip().removeprefix("site:").lstrip("*.")
    return web_parts(site if "://" in site else f"https://{site}")


def whole_domain(site: str) -> str | None:
    """The site as a bare domain, unless it is only a part of one, or a suffix such as .gov."""
    if not (rule := site_rule(site)) or rule.path.strip("/*") or port_of(rule):
        return None
    host = host_of(rule).removeprefix("www.")
    return host if not is_ip_address(host) and suffix_list().privatesuffix(host) else None


def on_site(url: str, site: str) -> bool:
    page, rule = web_parts(url), site_rule(site)
    if not page or not rule:
        return False
    folder = unquote(rule.path).rstrip("/*").lower()
    return (
        f".{host_of(page)}".endswith(f".{host_of(rule).removeprefix('www.')}")
        and port_of(rule) in (None, page.port)
        and f"{unquote(page.path).lower()}/".startswith(f"{folder}/")
    )


def quote_link(url: str, quote_text: str, page: int | None = None) -> str:
    """An address that opens the source at the quote."""
    address = url.partition("#")[0]
    if page:
        return f"{address}#page={page}"
    # A browser matches within one cell or line, and sees an exponent without its caret.
    pieces = [piece.split() for piece in re.split(r"[|\n]|\S*\^\S*", quote_text) if piece.strip()]
    if not pieces or not web_parts(url):
        return url
    words = max(pieces, key=len)
    ends = [words] if len(words) <= 2 * FRAGMENT_WORDS else [words[:FRAGMENT_WORDS], words[-FRAGMENT_WORDS:]]
    return f"{address}#:~:text=" + ",".join(quote(" ".join(end), safe="").replace("-", "%2D") for end in ends)


@cache
def user_agent(contact: str) -> str:
    from importlib.metadata import version

    contact = " ".join(re.sub(r"[^ -~]|[()\\]", " ", contact).split())
    return f"Footnote/{version('footnote-research')} ({contact or 'a research tool run by its user'})"
