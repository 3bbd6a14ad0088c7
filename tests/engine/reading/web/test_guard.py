import platform
import ssl
from contextlib import aclosing
from datetime import datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from documents import PROSE, outcome, resolver
from model_servers import anthropic_events, event_stream
from searching import search
from servers import Response, Server, SocksProxy

from engine.models.base import Prompt
from engine.models.registry import open_model
from engine.reading.errors import Refused
from engine.reading.reader import Reader
from engine.reading.web.guard import Guard
from engine.settings.http import certificates
from store.records.options import Options

REFUSAL = "private address; allow it with --allow-net 127.0.0.1/32"


@pytest.fixture
def inside():
    with Server(lambda _: Response(PROSE)) as server:
        yield server


async def test_a_private_address_is_read_only_if_allowed_or_named(inside):
    assert await outcome(Reader(Options()), inside.url, copy=PROSE) == REFUSAL
    assert inside.requests == []
    assert await outcome(Reader(Options(allow_net=("127.0.0.0/8",))), inside.url) == PROSE
    assert await outcome(Reader(Options(), [f"{inside.url}/other"]), inside.url) == PROSE


async def test_a_named_page_cannot_redirect_to_another_private_service(inside):
    with Server(lambda _: Response(status=301, headers={"Location": inside.url})) as named:
        assert await outcome(Reader(Options(), [named.url]), named.url) == REFUSAL
    assert inside.requests == []


async def test_a_name_is_judged_by_its_address(inside):
    reader = Reader(Options(), resolve=resolver("127.0.0.1"))
    assert await outcome(reader, inside.url.replace("127.0.0.1", "wiki.test")) == REFUSAL
    assert inside.requests == []


async def test_the_connection_goes_to_the_address_that_was_checked(inside):
    url = inside.url.replace("127.0.0.1", "wiki.test")
    assert await outcome(Reader(Options(allow_net=("127.0.0.1",)), resolve=resolver("127.0.0.1")), url) == PROSE
    assert inside.requests[-1].headers["host"] == url.removeprefix("http://")


@pytest.mark.parametrize(
    "address", ["10.1.2.3", "100.64.0.1", "169.254.1.1", "0.0.0.0", "224.0.0.1", "::1", "fd12::1", "fe80::1%eth0",
                "::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::"],
)  # fmt: skip
async def test_one_private_answer_among_public_ones_is_refused(address):
    with pytest.raises(Refused, match=r"^private address"):
        await Guard([], [], resolver("93.184.216.34", address)).check("http://wiki.test/")


@pytest.mark.parametrize(
    ("one_site", "another"),
    [
        (["198.18.0.84"], ["198.19.3.1"]),
        (["fdfe:dcba:9876::54", "198.18.0.84"], ["fdfe:dcba:9876::55", "198.18.0.85"]),
        (["fd12:3456::54", "198.18.0.84"], ["fd12:3456::55", "198.18.0.85"]),
        (["fc00::54"], ["fc00::1:55"]),
    ],
)
async def test_behind_a_tunnel_the_first_refusal_names_one_setting_that_opens_every_site(one_site, another):
    with pytest.raises(Refused) as refusal:
        await Guard([], [], resolver(*one_site)).check("http://wiki.test/")
    ranges = str(refusal.value).split("footnote config set allow_net ")[1].rstrip("`").split()

    assert set(await Guard(ranges, [], resolver(*another)).check("http://other.test/")) & set(another)
    with pytest.raises(Refused):
        await Guard(ranges, [], resolver("10.0.0.1")).check("http://inside.test/")


async def test_a_private_address_among_a_tunnels_is_never_connected_to():
    guard = Guard(["198.18.0.0/15"], [], resolver("10.0.0.1", "198.18.0.84"))
    assert await guard.check("http://wiki.test/") == ["198.18.0.84"]


@pytest.fixture
def secure(inside, tmp_path, monkeypatch):
    """Serves TLS with a trusted certificate for wiki.test."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=wiki.test")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, datetime(2000, 1, 1), datetime(2100, 1, 1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("wiki.test")]), critical=False)
    (pem := tmp_path / "wiki.pem").write_bytes(
        builder.sign(key, SHA256()).public_bytes(Encoding.PEM)
        + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    accept = inside.get_request
    inside.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("127.0.0.1", 0))
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    certificates.cache_clear()
    yield inside.server_address[1]
    certificates.cache_clear()


@pytest.mark.parametrize(("host", "expected"), [("wiki.test", PROSE), ("other.test", "untrusted certificate")])
async def test_the_certificate_is_checked_against_the_name_and_not_the_address(secure, host, expected):
    reader = Reader(Options(allow_net=("127.0.0.1",)), resolve=resolver("127.0.0.1"))
    assert await outcome(reader, f"https://{host}:{secure}/") == expected


async def test_a_proxy_is_used_but_not_for_a_refused_or_intranet_name(inside, monkeypatch):
    monkeypatch.setenv("http_proxy", inside.url)
    assert await outcome(Reader(Options(), resolve=resolver("127.0.0.1")), "http://example.org/a") == REFUSAL
    assert await outcome(Reader(Options(), resolve=resolver()), "http://wiki.corp/a") == "no such host"
    assert inside.requests == []
    assert await outcome(Reader(Options(), resolve=resolver()), "http://example.org/a") == PROSE
    assert (inside.requests[-1].headers["host"], inside.requests[-1].path) == ("example.org", "/a")


async def test_the_systems_certificates_are_trusted(secure, tmp_path, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    store = ssl.get_default_verify_paths()._replace(openssl_cafile=str(tmp_path / "wiki.pem"))
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: store)
    monkeypatch.setattr(platform, "system", lambda: "Linux")

    reader = Reader(Options(allow_net=("127.0.0.1",)), resolve=resolver("127.0.0.1"))
    assert await outcome(reader, f"https://wiki.test:{secure}/") == PROSE


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
async def test_pages_searches_and_models_go_through_a_socks_proxy(db, monkeypatch, scheme):
    def respond(request):
        replies = {"/search": Response({"results": []}), "/v1/messages": event_stream(anthropic_events("Yes."))}
        return replies.get(request.path, Response(PROSE))

    with Server(respond) as site, SocksProxy(site) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}")
        monkeypatch.setenv("ANTHROPIC_API_KEY", "unused")
        page = await outcome(Reader(Options(), resolve=resolver()), "http://example.org/a")
        found = await search(db, "searxng:http://search.example")
        async with aclosing(open_model("anthropic:claude-haiku-5-5@http://model.example", Options())) as model:
            reply = await model.complete(Prompt("", "?", 9))

    assert (page, found.answered, reply.text) == (PROSE, ("searxng",), "Yes.")
    assert set(proxy.hosts) == {"example.org", "search.example", "model.example"}
