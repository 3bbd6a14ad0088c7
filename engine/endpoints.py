"""The addresses of the services that the user has chosen."""

import ipaddress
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
    """Checked, and without a last slash. `holder` names the setting that it came from."""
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
    """On this machine or its private network, going by the name alone."""
    host = urlsplit(url).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(LOCAL_SUFFIXES)


@cache
def certificates() -> "SSLContext":
    """Loading them takes longer than a local search does, so clients share them."""
    import httpx

    return httpx.create_ssl_context()


def http_client(url: str, **settings: Any) -> "httpx.AsyncClient":
    """Only connecting has a timeout: the caller sets the deadline."""
    import httpx

    try:
        # A proxy cannot reach a local server, and a transport of our own turns it off.
        direct = httpx.AsyncHTTPTransport(verify=certificates()) if is_local(url) else None
        return httpx.AsyncClient(
            transport=direct, verify=certificates(), timeout=httpx.Timeout(None, connect=5), **settings
        )
    except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
        raise BadInput(BAD_PROXY) from error
