"""Asks a model for text or a typed value: sized to its context, inside the budget, and journalled."""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec.structs import replace

from engine.errors import RunPaused
from engine.journal import CallFailed, CutShort, Journal, TryAgain
from engine.models.ability import UNFINISHED, UNUSABLE, reason_not_to_ask
from engine.models.attempts import ATTEMPTS, ServerDown, backoff
from engine.models.base import CUT_OFF, BrokenReply, Late, Model, ModelFailed, Prompt, Reply, RequestRefused
from engine.models.budget import SIZES, Task, model_for, thinking_tokens, unknown_price, worst_case
from engine.models.rambling import RAMBLED, Listener, Rambling
from engine.models.registry import open_model
from engine.models.text import without_new_addresses
from engine.models.tokens import clip, tokens_in
from engine.settings.models import parse_model
from store.journal import earlier_replies, reject_reply
from store.records.options import Options
from store.records.usage import Usage

T = TypeVar("T")
MARGIN = 200  # Tokens for the chat template and a note on a failed attempt.
# A small model left to fill a list may never end it. A longer list is still read.
Few = Annotated[tuple[T, ...], msgspec.Meta(extra_json_schema={"maxItems": 4})]
Several = Annotated[tuple[T, ...], msgspec.Meta(extra_json_schema={"maxItems": 12})]
Many = Annotated[tuple[T, ...], msgspec.Meta(extra_json_schema={"maxItems": 30})]
SMALLEST_CALL = (3_000, 1_500)  # Tokens in and out, however low a cap is.
MORE_ROOM = 3  # Times the room that a cut-off reply had.
MOST_REFUSALS = 3  # Requests in a row that are refused or never answered, after which the run pauses.
FORBIDDEN = 403  # Also what a filter answers to one request's content.
TERSE: tuple[Task, ...] = ("scout", "plan", "read", "reflect", "analyse")  # No prose, code or list of like verdicts.
CONTROL = Prompt("You answer in one word.", "Are you ready?", 0)
Compose = Callable[[int], str]  # From the tokens that there is room for, the user's message.


def schema_of(kind: type, **most: int) -> dict[str, Any]:
    """A type's JSON schema, in the subset that every server takes: no references, closed objects, all required.

    `most` bounds lists by their field's name.
    """
    whole = msgspec.json.schema(kind)

    def strict(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return strict(whole["$defs"][node["$ref"].rsplit("/", 1)[1]])
        if "properties" in node:
            fields = {name: strict(field) for name, field in node["properties"].items()}
            fields |= {name: fields[name] | {"maxItems": most[name]} for name in most if name in fields}
            return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
        if "items" in node:
            bound = {"maxItems": node["maxItems"]} if "maxItems" in node else {}
            return {"type": "array", "items": strict(node["items"])} | bound
        return {"type": "string", "enum": node["enum"]} if "enum" in node else {"type": node["type"]}

    return strict(whole)


class Caller:
    """Makes a run's model calls. With `capped`, money has a cap, so a model of unknown price is not called."""

    def __init__(self, options: Options, journal: Journal | None = None, *, capped: bool = False) -> None:
        self.options, self.journal, self.capped = options, journal, capped
        self.models: dict[str, Model] = {}
        self.answers: Counter[str] = Counter()  # By model.
        self.refusals: Counter[str] = Counter()
        self.earlier: dict[tuple[str, str], list[tuple[str, str | None]]] = {}  # By step and model.

    def model(self, name: str) -> Model:
        if name not in self.models:
            self.models[name] = open_model(name, self.options)
        return self.models[name]

    async def aclose(self) -> None:
        for model in self.models.values():
            await model.aclose()

    async def value(
        self,
        task: Task,
        system: str,
        compose: Compose,
        kind: type[T],
        check: Callable[[T], str] = lambda _: "",
        **most: int,
    ) -> T:
        """Asks for a value of `kind`, or raises `CallFailed`. `check` names the fault of a well-formed reply."""
        return await self.ask(task, system, compose, partial(checked, kind, check), schema=schema_of(kind, **most))

    async def turn(
        self, task: Task, system: str, earlier: Sequence[str], message: str, kind: type[T], check: Callable[[T], str]
    ) -> T:
        """Asks for a value as the next turn of a conversation. The caller keeps the whole within the task's room."""
        read, schema = partial(checked, kind, check), schema_of(kind)
        return await self.ask(task, system, lambda _: message, read, schema=schema, earlier=tuple(earlier))

    async def ask(
        self,
        task: Task,
        system: str,
        compose: Compose,
        read: Callable[[str], T],
        *,
        schema: dict[str, Any] | None = None,
        on_text: Callable[[str], None] | None = None,
        earlier: tuple[str, ...] | None = None,
    ) -> T:
        """Asks and reads the reply. One that `read` rejects with `ValueError` gets one more attempt, told why."""
        self.require_ability(task)
        room, _ = await self.room(task, system, schema)
        user = clip(compose(room), room)
        effort: Literal["low", "medium"] = "medium" if task in ("analyse", "review", "playbook") else "low"
        for last in (False, True):
            try:
                sent, reply = await self.complete_in_room(
                    task, Prompt(system, user, 0, schema, effort, earlier), on_text
                )
            except CutShort:
                raise
            except CallFailed as failure:
                # The client has retried already; only the report is worth more. Any model may fall into a loop once.
                if last or (task != "write" and str(failure) != RAMBLED):
                    raise
                user += "\n\nKeep it short."
                continue
            try:
                return read(without_new_addresses(reply, "\n".join((*(earlier or ()), user))))
            except (msgspec.DecodeError, ValueError) as fault:
                reason = f"{UNUSABLE}: {str(fault)[:200]}"
                if journal := self.journal:
                    reject_reply(journal.db, journal.run_id, journal.step, self.request(task, sent), reason)
                if last:
                    raise CallFailed(reason) from fault
                user += f"\n\nAn earlier reply was rejected: {str(fault)[:200]}"
        raise AssertionError

    def require_ability(self, task: Task) -> None:
        if journal := self.journal:
            key = (journal.step, model_for(task, self.options))
            if key not in self.earlier:
                self.earlier[key] = earlier_replies(journal.db, journal.run_id, *key)
            if reason := reason_not_to_ask(task, self.earlier[key]):
                raise CallFailed(reason)

    def request(self, task: Task, prompt: Prompt) -> dict[str, object]:
        return {"model": model_for(task, self.options), "prompt": prompt}

    async def room(self, task: Task, system: str, schema: dict[str, Any] | None, calls: int = 1) -> tuple[int, int]:
        """The tokens for the user's message, and for the reply without its thinking. So many `calls` must fit a cap."""
        size, name = SIZES[task], model_for(task, self.options)
        share = min(
            self.share_for(name, size.most_in, size.most_out),
            self.share_for(name, size.most_in * calls // 3, size.usual_out * calls // 3),
        )
        most_in = max(SMALLEST_CALL[0], int(size.most_in * share))
        context = await self.model(name).context_tokens()
        most_out = min(max(SMALLEST_CALL[1], int(size.most_out * share)), context // 3)
        fixed = tokens_in(system) + tokens_in(json.dumps(schema)) + MARGIN
        return max(min(most_in, context - most_out) - fixed, MARGIN), most_out

    def share_for(self, name: str, most_in: int, most_out: int) -> float:
        return self.journal.ceiling.share_for(worst_case(name, most_in, most_out, self.options)) if self.journal else 1

    async def complete_in_room(
        self, task: Task, prompt: Prompt, on_text: Callable[[str], None] | None
    ) -> tuple[Prompt, str]:
        """The prompt as sent, with room to think, and its reply. One that is cut off is asked for again, with more."""
        name, sent = model_for(task, self.options), tokens_of(prompt)
        _, least = await self.room(task, prompt.system, prompt.schema)
        context = await self.model(name).context_tokens()

        def fitted(wanted: int, parts: int) -> int:
            """Cuts a reply's room to what the context has left, and to `parts` times a call's share of a cap."""
            wanted = min(wanted, context - sent - MARGIN)
            while wanted > least and self.share_for(name, sent, wanted) * parts < 1:
                wanted = wanted * 9 // 10
            return max(least, wanted)

        first = fitted(min(least + thinking_tokens(name), context // 3), 1)
        prompt = replace(prompt, max_tokens=first)
        try:
            return prompt, await self.complete(task, prompt, on_text)
        except CallFailed as failure:
            if str(failure) != CUT_OFF or (more := fitted(first * MORE_ROOM, 2)) <= first:
                raise
        prompt = replace(prompt, max_tokens=more)
        return prompt, await self.complete(task, prompt, on_text)

    async def complete(self, task: Task, prompt: Prompt, on_text: Callable[[str], None] | None) -> str:
        """Makes one journalled call. Each attempt that is billed has its own reservation."""
        name = model_for(task, self.options)
        if self.capped and self.model(name).price is None:
            raise RunPaused(unknown_price(name))
        most = worst_case(name, tokens_of(prompt), prompt.max_tokens, self.options)
        listener = Listener(on_text, terse=task in TERSE)
        make, request = partial(self.reply_to, name, prompt, listener, most), self.request(task, prompt)
        for failures in range(1, ATTEMPTS + 1):
            try:
                if self.journal is None:
                    return (await make())[0].text
                return (await self.journal.call("model", task, request, Reply, make, most=most)).text
            except TryAgain as failure:
                if failures == ATTEMPTS or isinstance(failure.__cause__, Late):
                    raise ServerDown(parse_model(name, self.options.servers), failure) from failure
                await asyncio.sleep(backoff(failures))
        raise AssertionError

    async def reply_to(self, name: str, prompt: Prompt, listener: Listener, most: Usage) -> tuple[Reply, Usage]:
        """Sends a prompt. Raises `CallFailed` if this request alone failed, and `RunPaused` if all would."""
        answered = self.answers[name]
        try:
            reply = await self.model(name).complete(prompt, listener)
        except BrokenReply as failure:
            raise TryAgain(str(failure), failure.usage) from failure
        except Late as failure:  # The server may have gone on unseen, so the call counts as spent in full.
            self.refusals[name] += 1
            if self.answers[name] == answered and self.refusals[name] >= MOST_REFUSALS:
                raise TryAgain(str(failure), most) from failure
            raise CallFailed(str(failure) + f"; {UNFINISHED}" * bool(listener.heard), most) from failure
        except Rambling as failure:  # It was broken off before the server said what it had used.
            raise CallFailed(RAMBLED, most) from failure
        except RequestRefused as failure:
            self.refusals[name] += failure.status != FORBIDDEN
            if not self.answers[name] and self.refusals[name] >= MOST_REFUSALS:
                raise RunPaused(failure.if_lasting) from failure
            raise CallFailed(str(failure), await self.control(name, prompt)) from failure
        except ModelFailed as failure:
            raise CallFailed(str(failure), failure.usage) from failure
        self.answers[name] += 1
        self.refusals[name] = 0
        return reply, reply.usage

    async def control(self, name: str, refused: Prompt) -> Usage:
        """Sends a harmless request in place of a refused one, and pauses the run if that is refused too."""
        try:
            return (await self.model(name).complete(replace(CONTROL, max_tokens=refused.max_tokens))).usage
        except RequestRefused as failure:
            raise RunPaused(failure.if_lasting) from failure
        except ModelFailed as failure:
            return failure.usage


def checked(kind: type[T], check: Callable[[T], str], text: str) -> T:
    value = msgspec.json.decode(text, type=kind, strict=False)
    if fault := check(value):
        raise ValueError(fault)
    return value


def tokens_of(prompt: Prompt) -> int:
    return tokens_in("".join((prompt.system, *(prompt.earlier or ()), prompt.user, json.dumps(prompt.schema))))
