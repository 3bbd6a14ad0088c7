import json

from documents import PROSE, html, pdf
from servers import Response, Server
from shell import footnote


def test_each_source_gets_a_line_in_order_and_a_failure_sets_the_exit_code():
    page = html(f"<p>{PROSE}</p>", '<title>Rivers | Acme</title><meta name="date" content="2024-03-05">')
    with Server(lambda _: Response(page)) as server:
        result = footnote("read", "missing.txt", f"{server.url}/a", "--json")
    assert result.code == 1
    assert list(map(json.loads, result.out.splitlines())) == [
        {"url": "missing.txt", "error": "no such file or directory"},
        {
            "url": f"{server.url}/a", "title": "Rivers", "text": PROSE, "published": "2024-03-05",
            "modified": None, "author": None, "site": "Acme", "via": None,
        },
    ]  # fmt: skip


def test_the_text_goes_to_standard_output_with_its_page_numbers(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf("One.#pagebreak()Two."))
    result = footnote("read", "a.pdf")
    assert (result.code, result.out, result.err) == (0, "[page 1]\nOne.\n\n[page 2]\nTwo.\n\n", "a.pdf\n")


def test_allow_net_opens_a_redirect_to_a_private_address():
    with (
        Server(lambda _: Response(PROSE)) as inside,
        Server(lambda _: Response(status=302, headers={"Location": inside.url})) as named,
    ):
        refused, allowed = footnote("read", named.url), footnote("read", named.url, "--allow-net", "127.0.0.0/8")
    assert (
        refused.err == f"footnote: cannot read {named.url}: private address; allow it with --allow-net 127.0.0.1/32\n"
    )
    assert (refused.code, allowed.code, allowed.out) == (1, 0, f"{PROSE}\n")
