"""The text that goes to a model and comes back, where the server does not keep to a schema or hide its reasoning."""

import json
import re

from engine.models.base import Prompt

ADDRESS = re.compile(r"""(?i)https?://[^\s"'`<>()\[\]\\]*[\w/=]""", re.ASCII)
FENCED = re.compile(r"```(?:json)?(.*?)```", re.DOTALL | re.IGNORECASE)


def system_with_schema(prompt: Prompt) -> str:
    """The system prompt with the schema added, since a server that enforces one does not always show it."""
    if prompt.schema is None:
        return prompt.system
    schema = json.dumps(prompt.schema, ensure_ascii=False, separators=(",", ":"))
    return f"{prompt.system}\n\nReply with JSON alone, in this schema:\n{schema}"


def without_reasoning(text: str) -> str:
    """A reply without its reasoning. Some chat templates open `<think>` themselves, so only its end comes back."""
    text = storable(text).lstrip()
    reasoning, closed, answer = text.partition("</think>")
    if text.startswith("<think>") or "<think>".startswith(text):
        return answer.lstrip()
    return answer.lstrip() if closed and "<think>" not in reasoning and not text.startswith('{"') else text


def answer_in(text: str, prompt: Prompt) -> str:
    if prompt.schema is None:
        return without_reasoning(text).strip()
    try:
        json.loads(text)  # The tags in it, if any, are its subject.
    except (ValueError, RecursionError):
        text = without_reasoning(text).strip()
        if not text.startswith("{") and (fenced := FENCED.search(text)):
            return fenced[1].strip()
    return storable(text).strip()


def without_new_addresses(reply: str, shown: str) -> str:
    """Blanks each address that the model was not shown: a page could have it put private words into one."""
    return ADDRESS.sub(lambda found: found[0] if found[0] in shown else "…", reply)


def storable(text: str) -> str:
    """Replaces lone surrogates, which JSON can carry and UTF-8 cannot."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
