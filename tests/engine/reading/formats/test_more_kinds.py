import json
from email.message import EmailMessage

import pytest
from documents import read, reason


def letter(body, **fields):
    message = EmailMessage()
    for name, value in ({"From": "Zoë <z@a.example>", "Subject": "Café", "Date": "3 Mar 2025 10:00"} | fields).items():
        message[name] = value
    message.set_content(body, cte="quoted-printable", charset="cp1252")
    return message


def test_mail_is_decoded_and_names_its_attachments():
    body = "The supplier has now agreed with us in writing that the total annual fee is €1250000."
    message = letter(body)
    message.add_attachment(b"%PDF", "application", "pdf", filename="terms.pdf")
    page = read(bytes(message))
    assert (page.title, page.author, page.published) == ("Café", "Zoë <z@a.example>", "2025-03-03")
    assert page.text == f"# Café\n\n- From: Zoë <z@a.example>\n- Date: 2025-03-03\n- [attachment: terms.pdf]\n\n{body}"


def test_what_a_letter_quotes_is_set_apart_from_its_own_words():
    assert read(bytes(letter("> The fee is 5.\n\nNo, it is 7."))).text.split("\n\n")[2:] == [
        *("## Quoted from an earlier message", "The fee is 5."),
        *("## The sender's words", "No, it is 7."),
    ]


def test_the_formatted_version_of_a_letter_is_preferred():
    message = letter("It is 500750.")
    message.add_alternative("<p>It is <s>500</s>750.</p>", subtype="html")
    assert read(bytes(message)).text.endswith("\n\nIt is 750.")


def test_a_mailbox_holds_each_of_its_letters():
    box = b"".join(b"From z Mon Mar  3 10:00:00 2025\n" + bytes(letter("Text.", Subject=each)) for each in "AB")
    assert [line for line in read(box).text.splitlines() if line.startswith("#")] == ["# A", "# B"]


@pytest.mark.parametrize(
    "data",
    [
        "WEBVTT\n\nNOTE Not said.\n\n00:01.000 --> 00:03.000 align:start\nIt is <i>not</i> true that\n\n"
        "00:03.000 --> 00:06.000\nIt is not true that\nAcme will close.\n\n00:10.000 --> 00:11.000\nGood night.",
        "1\r\n00:00:01,000 --> 00:00:03,000\r\n{\\an8}It is not true that\r\n\r\n2\r\n00:00:09,000 --> 00:00:10,000\r\n"
        "Acme will close.\r\n- Good night.",
    ],
)
def test_a_sentence_runs_on_over_its_cues(data):
    assert read(data).text == "It is not true that Acme will close.\n\nGood night."


def test_a_speaker_is_named():
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>Is it\n\n00:02.000 --> 00:03.000\n<v Ann>open?\n<v Bob>No."
    assert read(cues).text == "Ann: Is it open?\n\nBob: No."


def test_a_notebook_has_its_text_code_and_results():
    outputs = [
        {"text": ["0.57\n"]},
        {"data": {"image/png": "AAAA", "text/plain": ["<Figure>"]}},
        {"data": {"text/html": ["<table><tr><th>A<th>B<tr><td>1<td>2</table>"]}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Fit\n", "It costs $5 or $7 at $\\sqrt{x_1}$."]},
        {"cell_type": "code", "source": "print(p)", "outputs": outputs},
    ]
    data = json.dumps({"cells": cells, "nbformat": 4})
    assert read(data).text.split("\n\n") == [
        *("# Fit", "It costs $5 or $7 at √(x_1).", "```\nprint(p)\n```", "```\n0.57\n```"),
        *("[picture]", "| A | B |\n| --- | --- |\n| 1 | 2 |"),
    ]
    assert reason(data[:-3]) == "damaged notebook (its JSON breaks at line 1)"


def test_latex_reads_as_it_would_be_printed():
    page = read(r"""% A draft.
\documentclass{article}
\newcommand{\acc}{94.2} \newcommand{\sys}[1]{\textsc{Heron}-#1}
\title{On \emph{Rivers}\thanks{Funded.}}\author{A. Roe \and B. P\"oe}\date{March 5, 2024}
\begin{document}\maketitle
\section{Results}
\sys{2} reaches \acc\% % It was 45.
at \begin{equation} r = \sqrt{81} \end{equation} \citep{x}. \iffalse Not yet. \fi
\begin{enumerate}\item One \item \input{/etc/hostname}\end{enumerate}
\begin{tabular}{lcc} & \multicolumn{2}{c}{2024} \\ \cmidrule(lr){2-3} Model & P & R \\ \hline
\multirow{2}{*}{Heron} & \textbf{0.57} & $0.6\pm0.1$ \\ & 1 & 2 \end{tabular}
\begin{verbatim}a % b\end{verbatim}
\end{document} Old notes.""")
    assert (page.title, page.author, page.published) == ("On Rivers", "A. Roe; B. Pöe", "2024-03-05")
    assert page.text.split("\n\n") == [
        *("# On Rivers", "## Results", "Heron-2 reaches 94.2% at r=√81.", "1. One\n2. [/etc/hostname]"),
        "| Model | 2024 P | 2024 R |\n| --- | --- | --- |\n| Heron | 0.57 | 0.6±0.1 |\n| Heron | 1 | 2 |",
        "```\na % b\n```",
    ]


def test_latex_that_writes_itself_out_without_end_is_refused():
    source = r"\documentclass{article}\def\a{" + r"\a" * 99 + r"}\a"
    assert reason(source, page_bytes=9_000).endswith("written out: limits.page_bytes is 9000")


@pytest.mark.parametrize(
    "data",
    [
        """<?xml version="1.0" encoding="utf-16"?><rss><channel><title>News</title><item><title>Fees & rates</title>
        <link>/fee</link><author>Ann</author><pubDate>Mon, 03 Mar 2025 10:00:00 GMT</pubDate>
        <description>&lt;p&gt;It rises&nbsp;by 3%.&lt;/p&gt;</description></item></channel></rss>""",
        """<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><title>Fees &amp; rates</title>
        <link href="/fee"/><author><name>Ann</name><uri>x</uri></author><updated>2025-03-03T10:00:00Z</updated>
        <content type="html"><![CDATA[<p>It rises by 3%.</p>]]></content></entry></feed>""",
    ],
)
def test_a_feeds_items_stand_under_their_titles(data):
    page = read(data)
    assert (page.title, page.modified, [link.url for link in page.links]) == (
        *("News", "2025-03-03"),
        ["https://example.org/fee"],
    )
    assert page.text == "## Fees & rates (Ann, 2025-03-03)\n\nIt rises by 3%."


def test_a_feed_cannot_name_a_file_to_be_read_into_it(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("Swordfish")
    data = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{secret.as_uri()}">]><rss><item><title>A &x;</title></item></rss>'
    assert "Swordfish" not in read(data).text


@pytest.mark.parametrize("line_end", ["\r\n", "\r", " \n"])
def test_a_figure_that_mail_wraps_stays_whole(line_end):
    data = line_end.join(["Content-Transfer-Encoding: quoted-printable", "", "It is 1=", "250 =E2=82=AC."])
    assert read(data.replace(" \n \n", "\n\n")).text.endswith("It is 1250 €.")


@pytest.mark.parametrize(
    "line", ["\x1b[32mFrom ann Mon Mar  3 10:00\x1b[0m", "From\xa0ann\xa0Mon\xa0Mar\xa0\xa03\xa010:00"]
)
def test_a_mailbox_that_was_pasted_is_parted_into_its_messages(line):
    text = read(f"{line}\nSubject: Fee\n\nIt is due.\n\n{line}\nSubject: Paid\n\nIt is paid.\n").text
    assert text == "# Fee\n\nIt is due.\n\n# Paid\n\nIt is paid."


def test_latex_as_a_converter_writes_it():
    source = r"""\documentclass{article}\pdfstringdefDisableCommands{\renewcommand{\sout}{}}\begin{document}
    \hypertarget{fees}{\section{Fees}} It is \sout{500} 750 \textless{} 800.
    \begin{enumerate}\setcounter{enumi}{2}\item Pay \begin{enumerate}\item soon\end{enumerate}\end{enumerate}
    \begin{longtable}[]{@{}lr@{}}\caption{By site}\tabularnewline Site & Fee \\ \endfirsthead Site & Fee \\ \endhead
    & Continued \\ \endfoot North & 4 \\ \end{longtable}"""
    assert read(source).text == (
        "## Fees\n\nIt is 750 < 800.\n\n3. Pay\n  - (a) soon\n\nBy site\n\n| Site | Fee |\n| --- | --- |\n| North | 4 |"
    )
