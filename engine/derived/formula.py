"""A small arithmetic language. A formula is parsed and walked, never executed."""

import ast
import math
import operator
import re
import statistics
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from engine.derived import finance

Series = tuple[float, ...]  # A table's column, in which NaN is an empty cell, or a value for each year.
Value = float | Series
LONGEST = 40_000  # Characters.
MOST_YEARS = 60
LARGEST = 1e100
NOT_ARITHMETIC = re.compile(r"[^\w\s.,()*/^+-]")
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FOR_EACH: dict[str, Callable[..., float]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "growth": lambda old, new: (new - old) / abs(old),
    "cagr": lambda old, new, years: math.pow(new / old, 1 / years) - 1,
    "pmt": finance.payment,
    "between": lambda value, low, high: float(low <= value <= high),
}
OVER_ALL: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": math.fsum,
    "mean": statistics.fmean,
    "median": statistics.median,
    "min": min,
    "max": max,
    "count": len,
}
ON_SERIES: dict[str, Callable[..., Value]] = {
    "years": lambda last: tuple(map(float, range(min(int(last), MOST_YEARS) + 1))),
    "at": lambda series, index: series[int(index)],
    "npv": finance.npv,
    "irr": lambda flows: finance.irr(flows[: MOST_YEARS + 1]),
    "payback": finance.payback,
}


class BadFormula(ValueError):
    """Says what is wrong, in words that the formula's author can act on."""


@lru_cache(maxsize=512)
def parsed(formula: str) -> ast.expr:
    if len(formula) > LONGEST:
        raise BadFormula(f"it is longer than {LONGEST:,} characters")
    # A report shows the formula as written, so it may hold no comment or string.
    if stray := NOT_ARITHMETIC.search(formula):
        raise BadFormula(f"{stray[0]!r} has no place in arithmetic")
    try:
        return ast.parse(" ".join(formula.split()).replace("^", "**"), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise BadFormula("it is no arithmetic expression") from None


def names_in(formula: str) -> set[str]:
    return {node.id for node in ast.walk(parsed(formula)) if isinstance(node, ast.Name)} - functions_in(formula)


def functions_in(formula: str) -> set[str]:
    calls = (node.func for node in ast.walk(parsed(formula)) if isinstance(node, ast.Call))
    return {function.id for function in calls if isinstance(function, ast.Name)}


def constants_in(formula: str) -> list[object]:
    return [node.value for node in ast.walk(parsed(formula)) if isinstance(node, ast.Constant)]


def evaluate(formula: str, inputs: Mapping[str, Value]) -> Value:
    return evaluated(formula, tuple(inputs.items()))


@lru_cache(maxsize=1024)  # The gates run several times over a report's figures.
def evaluated(formula: str, inputs: tuple[tuple[str, Value], ...]) -> Value:
    try:
        result = value_of(parsed(formula), dict(inputs))
    except BadFormula:
        raise
    except ZeroDivisionError:
        raise BadFormula("it divides by zero") from None
    except (ArithmeticError, ValueError, TypeError, IndexError, RecursionError):
        raise BadFormula("it has no value for these inputs") from None
    if not all(abs(number) < LARGEST for number in as_series(result)):  # Nor is an empty cell's NaN.
        raise BadFormula("it has no finite value")
    return result


def as_series(value: Value) -> Series:
    return value if isinstance(value, tuple) else (value,)


def value_of(node: ast.expr, inputs: Mapping[str, Value]) -> Value:
    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            return float(number)
        case ast.Name(name):
            if name not in inputs:
                raise BadFormula(f"“{name}” is not an input")
            return inputs[name]
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return for_each(OPERATORS[type(sign)], [value_of(left, inputs), value_of(right, inputs)])
        case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
            return for_each(OPERATORS[type(sign)], [value_of(operand, inputs)])
        case ast.Call(ast.Name("breakeven"), [ast.Name(name) as given, expression, lowest], []):
            if "breakeven" in ast.unparse(expression):
                raise BadFormula("one breakeven cannot hold another")
            start, bound = (as_series(value_of(each, inputs))[0] for each in (given, lowest))
            return finance.break_even(lambda x: as_series(value_of(expression, {**inputs, name: x}))[0], start, bound)
        case ast.Call(ast.Name(name), arguments, []):
            return call(name, [value_of(argument, inputs) for argument in arguments])
    raise BadFormula(f"“{ast.unparse(node)[:40]}” is not arithmetic")


def call(name: str, arguments: list[Value]) -> Value:
    if name in ON_SERIES:
        return ON_SERIES[name](*arguments)
    if name in OVER_ALL and (name not in FOR_EACH or len(arguments) == 1):
        return float(OVER_ALL[name]([n for each in arguments for n in as_series(each) if not math.isnan(n)]))
    if name not in FOR_EACH:
        raise BadFormula(f"there is no function “{name}”")
    return for_each(FOR_EACH[name], arguments)


def for_each(function: Callable[..., float], arguments: list[Value]) -> Value:
    lengths = {len(each) for each in arguments if isinstance(each, tuple)}
    if not lengths:
        return float(function(*arguments))
    rows = zip(*(each if isinstance(each, tuple) else [each] * max(lengths) for each in arguments), strict=True)
    return tuple(math.nan if any(map(math.isnan, row)) else float(function(*row)) for row in rows)
