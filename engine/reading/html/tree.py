"""Parses HTML, and removes what no reader would call the page's text."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from engine.reading.errors import Unreadable

NEVER_TEXT = (
    "script", "style", "noscript", "template", "svg", "canvas", "iframe", "object", "video", "audio",
    "select", "textarea", "button", "dialog", "nav", "rt", "rp", "del", "s", "strike", "title",
)  # fmt: skip
CHROME_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "toolbar"}
HIDDEN_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?:px|pt|em)?\s*(?:[;!]|$)"
    r"|text-decoration(?:-line)?\s*:[^;]{0,50}line-through"
)
HIDDEN_CLASSES = {
    "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "noprint", "linenos", "lineno",
    "line-through", "text-decoration-line-through",
}  # fmt: skip
CHROME_NAME = re.compile(
    r"(?:^| )(?:nav(?:bar|igation|header|footer|box|links?)?|(?:main|sub|top|side)?menu|breadcrumbs?|toc|toctree"
    r"|table of contents|pagination|pager|headerlink|editsection|skip (?:link|to)|catlinks"
    r"|(?:cookie|consent) (?:banner|notice|consent|bar|law)"
    r"|share|sharing|sharedaddy|social|newsletter|advert(?:isement)?|ads?"
    r"|related(?:posts)?|promo|comments|disqus|tagline|slogan|(?:site|page|global) footer)(?: |$)"
)
MARKS = frozenset(("class", "id", "role", "style", "hidden", "aria-hidden", "aria-modal", "itemprop", "data-testid"))
POPUP = re.compile("tooltip|popover|rollover|hovercard")
SHELL = 300  # Characters. Less in <noscript> is a plea for scripts.
DEEPEST = 256
MOST_WRAPPERS = 12  # Each costs a pass over the page.
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
ONE_CLASS = etree.ElementDefaultClassLookup(HtmlElement)  # By default, lxml.html asks Python code about each element.
CONTROLS_TO_SPACES = bytes.maketrans(bytes(set(range(32)) - set(b"\t\n\r")), b" " * 29)


def parse(markup: str) -> HtmlElement:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    parser.set_element_class_lookup(ONE_CLASS)
    # lxml refuses to set text that holds control characters, which removing an element does.
    data = markup.replace("\ufffe", " ").replace("\uffff", " ").encode(errors="replace").translate(CONTROLS_TO_SPACES)
    # Old pages leave fonts open by the hundred, and go on after their end.
    data = re.sub(rb"(?i)<(?:/(?:body|html|font)\s*>|font\b[^<>]*>)", b"", data)
    try:
        root = document_fromstring(data, parser)
    except etree.LxmlError:
        raise Unreadable("empty page") from None
    if find(root, "/*" * DEEPEST):
        raise Unreadable(f"nested more than {DEEPEST} levels deep")
    for drawing in find(root, "//svg"):  # It may have most of the page's elements. A logo's title names the site.
        title = drawing.findtext("title")
        drawing.clear(keep_tail=True)
        drawing.text = title
    for link in find(root, "//a[ancestor::a]"):
        link.tag = "span"
    # With no <body> tag, libxml2 leaves the elements that HTML 4 lacked in the head.
    for head in list(root.iter("head")):
        head.tag = "div"
    return root


def text_of(element: HtmlElement) -> str:
    return " ".join(raw_text(element).split())


def raw_text(element: HtmlElement) -> str:
    """As `text_content`, in a third of the time."""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def size_of(element: HtmlElement) -> int:
    """The length of its text, without making a string of each word of a whole page."""
    return int(compiled("string-length(normalize-space())")(element))


def prose_size(element: HtmlElement) -> int:
    """The characters that lie outside links."""
    return size_of(element) - sum(len(text_of(link)) for link in element.iter("a"))


@cache
def compiled(path: str) -> Callable[[HtmlElement], Any]:
    """Before a condition, libxml2 takes several times as long for "//". No condition here may be a position."""
    return etree.XPath(re.sub(r"//(?=[\w*])", "/descendant::", path))


def find(element: HtmlElement, path: str) -> list[HtmlElement]:
    return list(compiled(path)(element))


def has_more_children(element: HtmlElement, count: int) -> bool:
    """`len` would count them all."""
    return next(islice(element, count, None), None) is not None


def name_words(element: HtmlElement) -> str:
    """The class and id as lower-case words. The id of a section or a term is its subject, not its role."""
    names, identifier = element.get("class", ""), element.get("id")
    if label := element.get("data-testid"):  # Where classes are generated, it is the only name.
        names += f" {label}"
    has_role = identifier and element.tag in ("div", "ul", "td", "table") and "sect" not in names
    if has_role and not re.search(r"[.:]|^[^a-z]*$", identifier):
        names += f" {identifier}"
    return names and as_words(names[:1_000])


@lru_cache(4096)
def as_words(names: str) -> str:
    return " ".join(re.findall("[A-Z]?[a-z]+|[A-Z]+", names)).lower()


def is_hidden(element: HtmlElement) -> bool:
    if element.get("role") == "tabpanel" or element.get("hidden") == "until-found":
        return False
    if element.tag == "figure" and element.get("aria-hidden") == "true":
        return True  # An ornament, such as a mock-up with invented figures.
    if element.get("hidden") is None and not HIDDEN_STYLE.search(element.get("style", "").lower()):
        return not HIDDEN_CLASSES.isdisjoint(element.get("class", "").split())
    return True


def is_dialog(element: HtmlElement) -> bool:
    return element.get("role") in ("dialog", "alertdialog") or element.get("aria-modal") == "true"


def is_chrome(element: HtmlElement) -> bool:
    if element.get("role") in CHROME_ROLES or element.tag == "footer":
        return True
    if element.tag in ("body", "main", "article", "code", "pre", "td", "th", "tr", "dt", *HEADINGS):
        return False
    if not (names := name_words(element)):
        return False
    if POPUP.search(names) and element.tag == "span" and POPUP.search(name_words(element.getparent())):
        return element.getprevious() is not None or bool(element.getparent().text)  # The card, not its trigger.
    if not (name := CHROME_NAME.search(names)):
        return False
    # These are also things to write about: social security, a restaurant's menu, a share price.
    if name[0].strip() in ("social", "menu", "share", "related") and not find(element, ".//a"):
        return len(text_of(element)) < 30 and not re.search(r"\d\.\d", text_of(element))
    if re.search("nav|menu", name[0]) and prose_size(element) > max(SHELL, 0.9 * size_of(element)):
        return False  # What a menu leads to, within the page.
    return not find(
        element, "ancestor::pre|ancestor::code|.//pre|.//h1|.//main|.//blockquote[contains(@class,'tweet')]"
    )


def remove(element: HtmlElement) -> None:
    """Empties it in place, which costs the same however many siblings it has."""
    element.clear(keep_tail=True)
    element.tag = "span"


def spell(element: HtmlElement, text: str) -> None:
    remove(element)
    element.text = text


def strip_unseen(root: HtmlElement) -> None:
    """Removes what is not shown as text. A page that shows little without scripts is read from its <noscript>."""
    unfold(root)
    for shadow in find(root, "//template[@shadowrootmode]"):
        shadow.tag = "div"
    etree.strip_elements(root, *(tag for tag in NEVER_TEXT if tag != "noscript"), with_tail=False)
    if (spare := sum(map(size_of, root.iter("noscript")))) <= SHELL or spare <= 0.6 * size_of(root):
        etree.strip_elements(root, "noscript", with_tail=False)
    strip(root, lambda element: is_hidden(element) or is_dialog(element))


def unfold(root: HtmlElement) -> None:
    """Opens the folding parts of a page, such as an FAQ, as a reader would."""
    opened = set(find(root, "//*/@aria-expanded/parent::*[not(@aria-haspopup)]/@aria-controls"))
    for button in list(root.iter("button")):
        if button.getparent().tag in (*HEADINGS, "dt") or text_of(button).endswith(("?", "？")):
            button.tag = "span"
    for panel in find(root, "//*/@hidden/..|//*/@style[contains(., 'none') or contains(., 'hidden')]/.."):
        question, name = panel.getprevious(), panel.get("id", "")
        is_answer = question is not None and len(question) < 5 and text_of(question).endswith(("?", "？"))
        # React sends the late parts of a page hidden, under such names, and a script moves them into place.
        if name in opened or name.startswith("S:") or (is_answer and question.tag != "p" and panel.tag == "div"):
            panel.attrib.pop("hidden", None)
            panel.attrib.pop("style", None)


def strip(root: HtmlElement, is_unwanted: Callable[[HtmlElement], bool]) -> None:
    size = cache(lambda: prose_size(root))
    walk = etree.iterwalk(root, events=("start",))
    unwanted, wrappers = [], 0
    for _, element in walk:
        if (MARKS.isdisjoint(element.keys()) and element.tag != "footer") or not is_unwanted(element):
            continue
        if wrappers > MOST_WRAPPERS or is_wrapper(element, size):
            wrappers += 1
        else:
            unwanted.append(element)
            walk.skip_subtree()
    for element in unwanted:
        remove(element)


def is_wrapper(element: HtmlElement, page_prose: Callable[[], int]) -> bool:
    """An element around the whole page may be named for its menu, or hidden until a script shows it."""
    if element.tag in ("html", "body"):
        return True
    if not len(element) or re.search("comments|reviews", name_words(element)):
        return False
    if (length := len(raw_text(element))) <= 500 or length < 0.4 * page_prose():
        return False
    if not find(element, ".//h1|.//main"):
        if element.tag == "footer" or is_dialog(element) or element.get("role") in CHROME_ROLES:
            return False
        if is_hidden(element):
            return prose_size(element) > max(500, 0.7 * page_prose())
    return prose_size(element) > max(500, 0.4 * page_prose(), size_of(element) / 3)
