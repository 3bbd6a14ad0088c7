"""From a playbook's text to a playbook, or to the line that is wrong."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import msgspec

from engine.playbooks.checkers import CHECKERS
from engine.playbooks.playbook import PLAN_VIEWS, VIEWS, FrontMatter, Playbook, Step
from engine.playbooks.shapes import Misspelt, shape_of
from engine.report.phrases import english_phrases

if TYPE_CHECKING:
    from yaml import Node

Path = tuple[str | int, ...]
FRONT = re.compile(r"\s*?---[ \t]*\n(?P<yaml>.*?)^---[ \t]*$(?P<body>.*)", re.DOTALL | re.MULTILINE)
STEP_HEADING = re.compile(r"^##[ \t]++([\w-]++)[ \t#]*$", re.MULTILINE)
LISTS = ("sees", "shows", "draws_on", "replaces")
FIXED_HEADINGS = ("summary", "contradictions", "gaps", "conclusion", "sources")
# A file that declares no step is a method in prose, by which the conclusions are drawn.
ONLY_STEP = Step(name="method", sees=("brief", "own-sources", "claims", "notes"), gives={"conclusions": ["conclusion"]})


class BadPlaybook(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@lru_cache(maxsize=64)
def read_playbook(text: str) -> Playbook:
    import yaml

    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not (parts := FRONT.fullmatch(text)):
        raise BadPlaybook(1, "it must open with front matter, between two lines of ---")
    above = text.count("\n", 0, parts.start("yaml"))
    lines: dict[Path, int] = {(): above}
    try:
        # BaseLoader builds nothing but text, so that `no` and `on` stay words.
        root = yaml.compose(parts["yaml"], yaml.BaseLoader)
        front = msgspec.convert(as_values(root, (), lines, above, set()), FrontMatter, strict=False)
        playbook = with_body(front, parts["body"], text)
        if fault := next(faults(playbook), None):
            raise fault
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
        raise BadPlaybook(above + (mark.line if mark else 0) + 1, f"its YAML cannot be read: {problem}") from None
    except RecursionError:
        raise BadPlaybook(above, "its YAML is nested too deeply") from None
    except msgspec.ValidationError as error:
        fault = reworded(str(error))
        raise BadPlaybook(line_of(fault.path, lines), str(fault)) from None
    except Misspelt as fault:
        raise BadPlaybook(line_of(fault.path, lines), str(fault)) from None
    return playbook


def as_values(node: "Node | None", path: Path, lines: dict[Path, int], above: int, met: set[int]) -> object:
    """Turns a YAML node into plain values, and notes the line of each part in `lines`."""
    import yaml

    if node is None:
        return {}
    lines.setdefault(path, above + node.start_mark.line + 1)
    if id(node) in met:
        raise Misspelt(path, "aliases are not read; write it out")
    met.add(id(node))
    if isinstance(node, yaml.SequenceNode):
        return [as_values(inner, (*path, n), lines, above, met) for n, inner in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        one_for_a_list = path and path[-1] in LISTS and "gives" not in path
        return [name.strip() for name in node.value.split(",")] if one_for_a_list else node.value.strip()
    mapping: dict[str, object] = {}
    for key, inner in node.value:
        name = key.value if isinstance(key.value, str) else "?"
        lines[(*path, name)] = above + key.start_mark.line + 1
        if name in mapping:
            raise Misspelt((*path, name), f"'{name}' is given twice")
        mapping[name] = as_values(inner, (*path, name), lines, above, met)
    return mapping


def line_of(path: Path, lines: dict[Path, int]) -> int:
    return next(lines[path[:n]] for n in range(len(path), -1, -1) if path[:n] in lines)


def reworded(error: str) -> Misspelt:
    message, _, at = error.partition(" - at `$")
    path: Path = tuple(int(step) if step.isdigit() else step for step in re.findall(r"\w+", at))
    if unknown := re.match(r"Object contains unknown field `(.*)`", message, re.DOTALL):
        return Misspelt((*path, unknown[1]), f"there is no key '{unknown[1]}'")
    if missing := re.match(r"Object missing required field `(.*)`", message):
        return Misspelt(path, f"'{missing[1]}' is missing")
    key = next((step for step in reversed(path) if isinstance(step, str)), "the front matter")
    if "regex" in message:
        return Misspelt(path, f"'{key}' " + ("takes letters, digits and hyphens" if "A-Z" in message else "is empty"))
    return Misspelt(path, f"'{key}' is not as it should be: {message[0].lower()}{message[1:]}")


def with_body(front: FrontMatter, body: str, text: str) -> Playbook:
    """Splits a playbook's body into its steps' instructions. A `##` that names no step belongs to the text above."""
    names = {step.name.lower(): step.name for step in (*front.steps, *front.review)}
    marks = [mark for mark in STEP_HEADING.finditer(body) if mark[1].lower() in names]
    ends = [*(mark.start() for mark in marks), len(body)]
    instructions = dict.fromkeys(names.values(), "")
    for mark, end in zip(marks, ends[1:], strict=True):  # A step may have several such headings.
        name = names[mark[1].lower()]
        instructions[name] = (instructions[name] + body[mark.end() : end]).strip()
    fields = msgspec.structs.asdict(front)
    if not front.steps:
        fields |= {"steps": (ONLY_STEP,), "replaces": (*front.replaces, "analysis")}
        instructions[ONLY_STEP.name] = "Draw three to seven conclusions by this method. The first answers the question."
    return Playbook(**fields, preface=body[: ends[0]].strip(), instructions=instructions, text=text)


def faults(playbook: Playbook) -> Iterator[Misspelt]:
    if playbook.name.lower() == "none":
        yield Misspelt(("name",), "'none' stands for no playbook; choose another name")
    if min(playbook.sufficiency.claims, playbook.sufficiency.sources) < 0:
        yield Misspelt(("sufficiency",), "a count cannot be below 0")
    earlier: dict[str, Step] = {}
    for group in ("steps", "review"):
        for n, step in enumerate(getattr(playbook, group)):
            for key, message in step_faults(step, playbook, earlier, reviews=group == "review"):
                yield Misspelt((group, n, key), message)
            if step.gives:
                shape_of(step.gives, (group, n, "gives"))
            if step.gives or step.checker:
                earlier[step.name] = step
    taken = {english_phrases()[key].lower() for key in FIXED_HEADINGS}
    steps = {step.name: step for step in playbook.steps}
    passes = {step.name: step for step in playbook.review if step.objects_to != "report"}
    for n, section in enumerate(playbook.sections):
        if section.heading.lower() in taken:
            yield Misspelt(("sections", n, "heading"), f"the report already has a section '{section.heading}'")
        taken.add(section.heading.lower())
        if not section.shows and not section.write:
            yield Misspelt(("sections", n), "a section needs 'shows' or 'write'")
        if section.draws_on and not section.write:
            yield Misspelt(("sections", n, "draws_on"), "only a section with 'write' draws on anything")
        for key, paths, known in (("shows", section.shows, steps | passes), ("draws_on", section.draws_on, steps)):
            for path in paths:
                yield from (Misspelt(("sections", n, key), fault) for fault in unknown(path, known))
    if playbook.then and playbook.then.only_if:
        yield from (Misspelt(("then", "only_if"), fault) for fault in unknown(playbook.then.only_if, steps))


def step_faults(
    step: Step, playbook: Playbook, earlier: dict[str, Step], *, reviews: bool
) -> Iterator[tuple[str, str]]:
    named_alike = [each for each in (*playbook.steps, *playbook.review) if each.name.lower() == step.name.lower()]
    if step.name in VIEWS or step is not named_alike[0]:
        yield "name", f"the name '{step.name}' is taken"
    if not playbook.instructions.get(step.name):
        yield "name", f"it has no instructions; write them under '## {step.name}'"
    if step.checker and step.checker not in CHECKERS:
        yield "checker", f"there is no checker '{step.checker}'; there are {', '.join(CHECKERS)}"
    misplaced = step.checker if reviews else step.objects_to
    if misplaced or sum(map(bool, (step.gives, step.checker, step.objects_to))) != 1:
        yield "name", "it needs either 'gives' or " + ("'objects_to'" if reviews else "'checker'")
    if not step.sees:
        yield "sees", "it sees nothing"
    for view in step.sees:
        if view not in (*VIEWS, *earlier):
            yield "sees", f"'{view}' is neither an earlier step nor one of {', '.join(VIEWS)}"
        elif step.when == "plan" and view not in PLAN_VIEWS and (view in VIEWS or earlier[view].when != "plan"):
            yield "sees", f"with the plan there is no '{view}' yet"
    if step.checker == "matrix" and "hypotheses" not in step.sees:
        yield "sees", "the checker 'matrix' needs a step that sees 'hypotheses'"
    if reviews and "notes" in step.sees:
        yield "sees", "a verifier never sees the researchers' notes"
    if ("report" in step.sees) != (step.objects_to == "report"):
        yield "sees", "the report is seen by the passes that object to it, and by no other"
    if step.when == "plan" and (reviews or step.collects or step.checker or step.only_if):
        yield "when", "with the plan, a step has no inquiry, checker or condition, and no review is made"
    if reviews and step.collects:
        yield "gives", "a review pass gives no inquiry"
    if step.objects_to not in ("", "report"):
        target = next((each for each in playbook.steps if each.name == step.objects_to), None)
        if target is None or target.name not in step.sees:
            yield "objects_to", "it must be 'report', or a step that the pass sees"
        elif target.collects or target.when == "plan" or any(target.name in each.sees for each in playbook.steps):
            yield "objects_to", f"'{target.name}' cannot be changed once other work rests on it"
    yield from (("only_if", fault) for fault in (unknown(step.only_if, earlier) if step.only_if else ()))


def unknown(path: str, steps: dict[str, Step]) -> Iterator[str]:
    name, _, part = path.partition(".")
    if name not in steps:
        yield f"there is no earlier step '{name}'"
    elif part and part not in steps[name].parts:
        yield f"'{name}' has no '{part}'; it has {', '.join(steps[name].parts)}"
