"""Asks a model for text or a typed value: sized to its context, inside the budget, and journalled."""

import json
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from engine.jobs.journal import CallFailed, CutShort, Journal
from engine.models.base import ModelFailed, Prompt, Reply
from engine.models.budget import SIZES, Task, model_for, worst_case
from engine.models.registry import open_model
from engine.models.tokens import clip, tokens_in
from store.records.options import Options
from store.records.usage import Usage

T = TypeVar("T")
MARGIN = 200  # Tokens for the chat template and a note on a failed attempt.
# A small model left to fill a list may never end it. A longer list is still read.
Few = Annotated[tuple[T, ...], msgspec.Meta(extra_json_schema={"maxItems": 4})]
Several = Annotated[tuple[T, ...], msgspec.Meta(extra_json_schema={"maxItems": 12})]
SMALLEST_CALL = (3_000, 1_500)  # Tokens in and out, however low a cap is.
Compose = Callable[[int], str]  # From the tokens that there is room for, the user's message.


def schema_of(kind: type) -> dict[str, Any]:
    """In the subset that every server takes: no references, closed objects, every field required."""
    whole = msgspec.json.schema(kind)

    def strict(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return strict(whole["$defs"][node["$ref"].rsplit("/", 1)[1]])
        if "properties" in node:
            fields = {name: strict(field) for name, field in node["properties"].items()}
            return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
        if "items" in node:
            bound = {"maxItems": node["maxItems"]} if "maxItems" in node else {}
            return {"type": "array", "items": strict(node["items"])} | bound
        return {"type": "string", "enum": node["enum"]} if "enum" in node else {"type": node["type"]}

    return strict(whole)


class Caller:
    def __init__(self, options: Options, journal: Journal | None = None) -> None:
        self.options, self.journal = options, journal
        names = dict.fromkeys((options.model, options.reader_model or options.model))
        self.models = {name: open_model(name, options.limits) for name in names}

    async def aclose(self) -> None:
        for model in self.models.values():
            await model.aclose()

    async def value(
        self, task: Task, system: str, compose: Compose, kind: type[T], check: Callable[[T], str] = lambda _: ""
    ) -> T:
        """`check` names what is wrong with a well-formed reply, if anything. Raises `CallFailed`."""

        def read(text: str) -> T:
            value = msgspec.json.decode(text, type=kind, strict=False)
            if fault := check(value):
                raise ValueError(fault)
            return value

        return await self.ask(task, system, compose, read, schema=schema_of(kind))

    async def ask(
        self,
        task: Task,
        system: str,
        compose: Compose,
        read: Callable[[str], T],
        *,
        schema: dict[str, Any] | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> T:
        """A reply that `read` rejects with `ValueError` gets one more attempt, which is told why."""
        room, most_out = await self.room(task, system, schema)
        user = clip(compose(room), room)
        effort: Literal["low", "medium"] = "medium" if task in ("analyse", "review", "playbook") else "low"
        for last in (False, True):
            prompt = Prompt(system, user, most_out, schema, effort)
            try:
                return read(await self.complete(task, prompt, on_text))
            except CutShort:
                raise
            except CallFailed:
                if last or task != "write":  # The client has retried already; only the report is worth more.
                    raise
                user += "\n\nKeep it short."
            except (msgspec.DecodeError, ValueError) as fault:
                if last:
                    raise CallFailed(f"its reply was unusable: {str(fault)[:200]}") from fault
                user += f"\n\nAn earlier reply was rejected: {str(fault)[:200]}"
        raise AssertionError

    async def room(self, task: Task, system: str, schema: dict[str, Any] | None) -> tuple[int, int]:
        """The tokens for the user's message, and for the reply."""
        size, name = SIZES[task], model_for(task, self.options)
        share = self.journal.ceiling.share_for(worst_case(name, size.most_in, size.most_out)) if self.journal else 1
        most_in = max(SMALLEST_CALL[0], int(size.most_in * share))
        context = await self.models[name].context_tokens()
        most_out = min(max(SMALLEST_CALL[1], int(size.most_out * share)), context // 3)
        fixed = tokens_in(system) + tokens_in(json.dumps(schema)) + MARGIN
        return max(min(most_in, context - most_out) - fixed, MARGIN), most_out

    async def complete(self, task: Task, prompt: Prompt, on_text: Callable[[str], None] | None) -> str:
        name = model_for(task, self.options)

        async def make() -> tuple[Reply, Usage]:
            try:
                reply = await self.models[name].complete(prompt, on_text)
            except ModelFailed as failure:
                raise CallFailed(str(failure), failure.usage) from failure
            return reply, reply.usage

        if self.journal is None:
            return (await make())[0].text
        sent = tokens_in(prompt.system + prompt.user + json.dumps(prompt.schema))
        most = worst_case(name, sent, prompt.max_tokens)
        return (await self.journal.call("model", task, {"model": name, "prompt": prompt}, Reply, make, most=most)).text
