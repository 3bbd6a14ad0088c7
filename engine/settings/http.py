"""What all HTTP clients share: the addresses that the user has chosen, certificates and `Retry-After`."""

import ipaddress
import re
import time
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from engine.errors import BadInput

if TYPE_CHECKING:
    from ssl import SSLContext

    import httpx

BAD_PROXY = "The proxy or certificate variables cannot be used. Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


def base_url(text: str, holder: str) -> str:
    """Checks a server's URL, and drops its last slash. `holder` names the setting that it came from."""
    try:
        parts = urlsplit(text)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and text.isprintable()
    except ValueError:
        usable = False
    if not usable or " " in text:
        raise BadInput(f"{holder} needs a URL that starts with http:// or https://, such as http://localhost:8080.")
    if parts.password or parts.query:
        raise BadInput(f"The URL of {holder} is kept with each run, so it cannot hold a password or a query.")
    return text.rstrip("/")


def is_local(url: str) -> bool:
    """Whether a server is on this machine or its private network, going by the name alone."""
    host = urlsplit(url).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(LOCAL_SUFFIXES)


@cache
def certificates(*, needed: bool) -> "SSLContext":
    """The system's certificates, as Anthropic's SDK finds them. Loading them is slow, so clients share them.

    Plain HTTP gets a context that trusts nobody, and never uses it.
    """
    import ssl

    if not needed:
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    import httpx2

    return httpx2.create_ssl_context()


def proxy_for(url: str) -> str | None:
    """The proxy that the variables or the system name for this address."""
    from urllib.request import getproxies, proxy_bypass

    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc):
        return None
    # Desktops write socks:// for SOCKS 5.
    return re.sub("^socks://", "socks5://", proxy) if "://" in proxy else f"http://{proxy}"


def server_proxy(url: str) -> str | None:
    """The proxy for a server that the user chose. A local server gets none, since no proxy can reach it."""
    return None if is_local(url) else proxy_for(url)


def http_client(url: str, **settings: Any) -> "httpx.AsyncClient":
    """A client for a server that the user chose. Only connecting has a timeout: the caller sets the deadline."""
    import httpx

    try:
        transport = httpx.AsyncHTTPTransport(verify=certificates(needed=True), proxy=server_proxy(url))
    except (ValueError, OSError, httpx.InvalidURL) as error:
        raise BadInput(BAD_PROXY) from error
    return httpx.AsyncClient(transport=transport, timeout=httpx.Timeout(None, connect=5), **settings)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a server asks for, as a number or a date."""
    from email.utils import parsedate_to_datetime

    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value):
        return float(value)
    try:
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
