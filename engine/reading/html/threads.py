"""A discussion as its posts, each under a heading that says what it is, who wrote it and when."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from lxml.html import HtmlElement

from engine.reading import layout
from engine.reading.html.blocks import PageBlock, blocks_of
from engine.reading.html.outline import is_furniture, level
from engine.reading.html.posts import ThreadPost, author_among, date_among, find_posts, is_profile, prose_under
from engine.reading.html.tree import find, is_chrome, name_words

DISCUSSIONS = frozenset(("DiscussionForumPosting", "QAPage"))
NOT_DISCUSSIONS = frozenset(("Product", "ProductGroup", "Recipe", "NewsArticle", "BlogPosting", "Article"))
FORUM = re.compile(r"forum|communit|discuss|\bthreads?\b|topic|questions/|/r/", re.IGNORECASE)
SIGNATURE = re.compile(r"\bsig(?:nature)?\b")
REPLY = re.compile("comment|repl[yi]|answer", re.IGNORECASE)
SHORTEST_OPENING = 50  # Characters. Above posts that are not called replies, a short text is more likely a notice.
LONGEST_OPENING = (
    1_500  # Characters. More than this above a list of comments is an article, unless the site is a forum.
)
LARGEST_THREAD = 100_000  # Elements.


def thread_blocks(root: HtmlElement, title: str, kinds: set[str], whereabouts: str) -> list[PageBlock]:
    """Nothing if the page is no discussion. `kinds` are its schema.org types; `whereabouts`, its address and site."""
    declared = not kinds.isdisjoint(DISCUSSIONS)
    forum = declared or bool(FORUM.search(whereabouts))
    if (not forum and not kinds.isdisjoint(NOT_DISCUSSIONS)) or root.xpath("count(.//*)") > LARGEST_THREAD:
        return []
    if not forum and not (find(root, "//time") or any(map(is_profile, root.iter("a")))):
        return []
    blocks = without_signatures(blocks_of(root))
    prose = prose_under(blocks)
    posts = find_posts(root, prose, 2) or (question_and_answers(root) if forum else [])
    if declared and not posts:
        posts = find_posts(root, prose, 1)  # Nobody has answered.
    if not (declared or forum or all(post.author for post in posts[:3])) or not posts:
        return []
    opening = opening_blocks(blocks, posts[0], prose)
    posted, opened = sum(prose[post.body] for post in posts), sum(len(block.text) for block in opening)
    all_signed = sum(bool(post.author and post.date) for post in posts) > 0.7 * len(posts)
    # Comments under an article are no thread.
    longest = 0 if not kinds.isdisjoint(NOT_DISCUSSIONS) else posted + opened if forum else LONGEST_OPENING
    if posted + opened < (0.25 if declared else 0.5) * prose[root]:
        return []
    if not declared and (opened > longest or not (forum or all_signed)):
        return []
    bodies: dict[HtmlElement, list[PageBlock]] = {post.body: [] for post in posts}
    for block in blocks:
        if (body := next((each for each in block.path if each in bodies), None)) is not None:
            bodies[body].append(block)
    if opening:
        posts = [opening_post(opening), *posts]
        bodies[posts[0].body] = opening
    return list(headed(root, title, [(post, bodies[post.body]) for post in posts], "QAPage" in kinds))


def without_signatures(blocks: list[PageBlock]) -> list[PageBlock]:
    elements = {element for block in blocks for element in block.path[:4]}
    signatures = {element for element in elements if SIGNATURE.search(name_words(element))}
    return [block for block in blocks if signatures.isdisjoint(block.path[:4])]


def question_and_answers(root: HtmlElement) -> list[ThreadPost]:
    """Posts that the markup names, though they are unlike and unsigned. A list of many questions is an FAQ."""
    questions, answers = (root.find_class(name) for name in ("question", "answer"))
    return [ThreadPost(each, each, "", "") for each in questions + answers] if len(questions) == 1 and answers else []


def opening_blocks(blocks: list[PageBlock], first: ThreadPost, prose: Counter[HtmlElement]) -> list[PageBlock]:
    """An opening post that is unlike its replies: the element with most prose between the title and the first."""
    if find(first.frame, ".//h1"):
        return []
    end = next((n for n, block in enumerate(blocks) if first.frame in block.path), 0)
    start = next((n + 1 for n in reversed(range(end)) if blocks[n].element.tag == "h1"), 0)
    outside = set(first.frame.iterancestors())
    holders = [element for block in blocks[start:end] for element in block.path if element not in outside]
    holders = [each for each in dict.fromkeys(holders) if not is_chrome(each)]
    most = max((prose[element] for element in holders), default=0)
    names = " ".join(
        f"{name_words(each)} {each.get('itemprop', '')}" for each in (first.frame, first.frame.getparent())
    )
    if most < (SHORTEST_OPENING if REPLY.search(names) else 5 * SHORTEST_OPENING):
        return []
    body = next(each for each in holders if prose[each] >= 0.8 * most)
    scope = body.getparent() if body.tag == "p" else body
    return [block for block in blocks[start:end] if scope in block.path]


def opening_post(blocks: list[PageBlock]) -> ThreadPost:
    body = blocks[0].element
    before = find(body, "preceding::*[position() <= 40]")
    return ThreadPost(body, body, author_among(before[::-1], []), date_among(before[::-1]))


def headed(
    root: HtmlElement, title: str, posts: list[tuple[ThreadPost, list[PageBlock]]], asks: bool
) -> Iterator[PageBlock]:
    yield PageBlock("heading", layout.heading(1, title), root, ())
    opens = not find(root, "//link[@rel='prev']")  # A later page of a thread has only replies.
    said: set[int] = set()
    has_quotations = any(map(is_quotation, root.iter("blockquote", "div", "aside")))
    for number, (post, blocks) in enumerate(posts):
        own = own_blocks(blocks, post.body, said)
        said.update(*(phrases(block.text) for block in blocks if has_quotations))
        if not own:
            continue
        if number == 0 and opens:
            asks = asks or any(mark in text for text in (title, *(block.text for block in own)) for mark in "?？")
            role = "Question" if asks else "Opening post"
        else:
            role = reply_role(post)
        about = ", ".join(filter(None, (post.author, post.date)))
        yield PageBlock("heading", layout.heading(2, f"{role}: {about}" if about else role), post.body, ())
        for block in own:
            demoted = block.kind == "heading" and layout.heading(max(3, level(block)), block.text.lstrip("# "))
            yield replace(block, text=demoted) if demoted else block


def is_quotation(element: HtmlElement) -> bool:
    return bool(element.tag == "blockquote" or "quote" in name_words(element).split())


def phrases(text: str) -> set[int]:
    words = re.findall(rf"{layout.UNSPACED.pattern}|\w+", text)
    return set(map(hash, zip(words, words[1:], words[2:], words[3:], strict=False)))


def own_blocks(blocks: list[PageBlock], body: HtmlElement, said: set[int]) -> list[PageBlock]:
    """What a reply quotes from an earlier post is not the reply's claim, and stands under its own author already."""

    def is_foreign(element: HtmlElement) -> bool:
        if is_quotation(element):
            quoted = phrases(" ".join(element.itertext()))
            return len(quoted & said) > 0.4 * len(quoted)  # The rest says who wrote it, and when.
        # An aside in a post is the preview of a link, in that page's words.
        return element.tag == "aside" or (bool(len(element.attrib)) and is_chrome(element))

    inner = {each for block in blocks if body in block.path for each in block.path[: block.path.index(body)]}
    foreign = set(filter(is_foreign, inner))
    return [block for block in blocks if foreign.isdisjoint(block.path) and not is_furniture(block)]


def reply_role(post: ThreadPost) -> str:
    marks = " ".join(
        f"{each.get('itemprop', '')} {each.get('class', '')}" for each in (post.body, *post.body.iterancestors())
    )
    if re.search(r"accepted-?answer", marks, re.IGNORECASE):
        return "Accepted answer"
    return "Answer" if re.search(r"suggestedAnswer|(?:^| )answer(?: |$)", marks) else "Reply"
