"""One report, written in each citation style and file format that an audit reads.

A report is a list of paragraphs, each a list of `(sentence, url)`; the url may be None.
"""

import html
import io
import json

import docx
from documents import pdf
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
R = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
AUTHORS = [
    "Abe",
    "Brandt",
    "Castro",
    "Dubois",
    "Eriksen",
    "Fofana",
    "Gupta",
    "Horvat",
    "Ito",
    "Jansen",
    "Kovacs",
    "Lindt",
    "Moreau",
    "Novak",
    "Okafor",
    "Petrov",
]
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def urls_of(report):
    return list(dict.fromkeys(url for paragraph in report for _, url in paragraph if url))


def written(report, cite, entry=None, title="## References", plain=str, head="# Notes on databases"):
    """`cite(sentence without its stop, number, url)`, and `entry(number, url)` for the list."""
    urls = urls_of(report)
    paragraphs = [
        " ".join(cite(plain(text[:-1]), urls.index(url) + 1, url) if url else plain(text) for text, url in paragraph)
        for paragraph in report
    ]
    listing = [title, "\n".join(entry(n, url) for n, url in enumerate(urls, 1))] if entry else []
    return "\n\n".join([head, *paragraphs, *listing]) + "\n"


def markdown(cite, entry=None, title="## References"):
    return lambda report: ("report.md", written(report, cite, entry, title, escaped).encode())


def escaped(text):
    return "".join(f"\\{c}" if c in "*[]<`" else c for c in text)


def last_word_linked(link):
    return lambda text, n, url: f"{text.rpartition(' ')[0]} {link(text.rpartition(' ')[2], n, url)}."


def author_entry(n, url):
    return f"{AUTHORS[n - 1]}, A., & Weiss, B. ({2000 + n}). A page of the manual. {url}\n"


def web_page(cite, entry=None):
    def build(report):
        text = written(report, cite, entry, "<h2>References</h2><ol>", html.escape, "<h1>Notes on databases</h1>")
        blocks = (block if block.startswith("<") else f"<p>{block}</p>" for block in text.split("\n\n"))
        return "report.html", ("<!doctype html>\n<title>Notes</title>\n" + "\n".join(blocks)).encode()

    return build


def typeset(cite, entry=None):
    def build(report):
        text = written(
            report, cite, entry, "= References", lambda text: f"#{json.dumps(text, ensure_ascii=False)};", "= Notes"
        )
        return "report.pdf", pdf(text)

    return build


def word(style):
    def build(report):
        document, urls, notes = docx.Document(), urls_of(report), []
        document.add_heading("Notes on databases", 1)
        for sentences in report:
            paragraph = document.add_paragraph()
            for text, url in sentences:
                start, _, last = text[:-1].rpartition(" ")
                paragraph.add_run(f"{start} " if url and style in ("links", "fields") else text)
                if url and style == "superscripts":
                    paragraph.add_run(str(urls.index(url) + 1)).font.superscript = True
                elif url:
                    notes.append(url)
                    for run in word_citation(style, document, html.escape(last), url, len(notes)):
                        paragraph._p.append(parse_xml(run))
                paragraph.add_run(". " if url and style in ("links", "fields") else " ")
        if style == "superscripts":
            document.add_heading("References", 2)
            for url in urls:
                document.add_paragraph(f"A page of the manual, {url}", "List Number")
        if style == "footnotes":
            each = (
                f'<w:footnote w:id="{n}"><w:p><w:r><w:t>See {url}.</w:t></w:r></w:p></w:footnote>'
                for n, url in enumerate(notes, 1)
            )
            xml = f"<w:footnotes {W}>{''.join(each)}</w:footnotes>".encode()
            part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml, document.part.package)
            document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        document.save(data := io.BytesIO())
        return "report.docx", data.getvalue()

    return build


def word_citation(style, document, text, url, number):
    if style == "footnotes":
        return [f'<w:r {W}><w:footnoteReference w:id="{number}"/></w:r>']
    if style == "links":
        relation = document.part.relate_to(url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        return [f'<w:hyperlink {W} {R} r:id="{relation}"><w:r><w:t>{text}</w:t></w:r></w:hyperlink>']
    begin, separate, end = (f'<w:fldChar w:fldCharType="{stage}"/>' for stage in ("begin", "separate", "end"))
    parts = (begin, f'<w:instrText> HYPERLINK "{url}" </w:instrText>', separate, f"<w:t>{text}</w:t>", end)
    return [f"<w:r {W}>{part}</w:r>" for part in parts]


def numbered(n, url):
    return f"{n}. A page of the manual. {url}"


STYLES = {
    "numbers in brackets": markdown(lambda t, n, u: f"{t} [{n}].", numbered),
    "numbers after the stop, untitled list": markdown(
        lambda t, n, u: f"{t}. [{n}]", lambda n, u: f"[{n}] {u} - A page", ""
    ),
    "escaped brackets": markdown(lambda t, n, u: f"{t} \\[{n}\\].", lambda n, u: f"\\[{n}\\] <{u}>\n"),
    "table of sources": markdown(
        lambda t, n, u: f"{t}. [{n}, p. 3]",
        lambda n, u: f"| {n} | A page | {u} |",
        "## Sources\n\n| # | Title | URL |\n|---|---|---|",
    ),
    "footnotes": markdown(lambda t, n, u: f"{t}.[^note-{n}]", lambda n, u: f"[^note-{n}]: [A page]({u})", ""),
    "inline links": markdown(last_word_linked(lambda word, n, u: f"[{word}]({u})")),
    "links by label": markdown(
        last_word_linked(lambda word, n, u: f"[{word}][page{n}]"), lambda n, u: f"[page{n}]: {u}", ""
    ),
    "links in parentheses": markdown(lambda t, n, u: f"{t} ([The manual, part {n}]({u}#:~:text=a,b))."),
    "numbered links": markdown(lambda t, n, u: f"{t}.[[{n}]]({u})"),
    "bare addresses": markdown(lambda t, n, u: f"{t} (source: {u})."),
    "superscript tags": markdown(lambda t, n, u: f"{t}.<sup>{n}</sup>", numbered),
    "superscript digits": markdown(lambda t, n, u: f"{t}.{str(n).translate(RAISED)}", numbered, "**Sources**"),
    "digits after the stop": markdown(lambda t, n, u: f"{t}.{n}", numbered, "#### Works cited"),
    "numbers in parentheses": markdown(lambda t, n, u: f"{t} ({n}).", numbered),
    "lenticular brackets": markdown(lambda t, n, u: f"{t}【{n}】.", lambda n, u: f"【{n}】{u}", "## 参考文献"),
    "daggers": markdown(lambda t, n, u: f"{t}【{n}†L10-L14】.", numbered),
    "cite tags": markdown(lambda t, n, u: f"[cite_start]{t} [cite: {n}].", numbered),
    "author and year": markdown(lambda t, n, u: f"{t} ({AUTHORS[n - 1]} & Weiss, {2000 + n}, p. 4).", author_entry),
    "author in the sentence": markdown(
        lambda t, n, u: f"According to {AUTHORS[n - 1]} et al. ({2000 + n}), {t}.", author_entry
    ),
    "HTML links": web_page(last_word_linked(lambda word, n, u: f'<a href="{u}">{word}</a>')),
    "HTML notes": web_page(
        lambda t, n, u: f'{t}.<sup id="call{n}"><a href="#note{n}">[{n}]</a></sup>',
        lambda n, u: f'<li id="note{n}"><a href="#call{n}">↩</a> <a href="{u}">A page</a></li>',
    ),
    "HTML superscripts": web_page(lambda t, n, u: f"{t}.<sup>{n}</sup>", lambda n, u: f"<li>A page, {u}</li>"),
    **{f"Word {style}": word(style) for style in ("footnotes", "links", "fields", "superscripts")},
    "PDF numbers": typeset(
        lambda t, n, u: f"{t} \\[{n}\\].",
        lambda n, u: f'\\[{n}\\] A page of the manual, with a title that is long enough to wrap. #"{u}" \\',
    ),
    "PDF footnotes": typeset(lambda t, n, u: f'{t}.#footnote[See #link("{u}")[the manual].]'),
    "PDF superscripts": typeset(
        lambda t, n, u: f"{t}.#super(typographic: false)[{n}]", lambda n, u: f'+ A page, #link("{u}")'
    ),
    "PDF links": typeset(lambda t, n, u: f'{t} (#link("{u}")[the manual]).'),
}
