"""Reads the functions and constants of leyden's own headers, which use a small part of C."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Variable:
    """A parameter or a result."""

    name: str
    base: str  # the type without `const`, `leyden_` and stars
    pointers: int  # an array counts as one
    is_const: bool
    length: int | None  # of an array that is declared with one

    @property
    def type(self) -> str:
        return self.base + "*" * self.pointers


@dataclass(frozen=True)
class Function:
    name: str  # without `leyden_`
    result: Variable
    parameters: list[Variable]
    is_collective: bool


@dataclass(frozen=True)
class Header:
    functions: dict[str, Function]  # all but those with an MPI type, which bridge.h replaces
    reals: dict[str, str]  # the names here and below lack `LEYDEN_`
    enums: list[tuple[str, dict[str, int]]]  # an anonymous one has an empty name

    def is_enum(self, base: str) -> bool:
        return any(name == base for name, _ in self.enums)


def _variable(declaration: str) -> Variable:
    text = re.sub(r"\bconst\b|\bleyden_", " ", declaration)
    match = re.fullmatch(r"\s*(\w+)([\s*]+)(\w+)(?:\[(\d+)\])?\s*", text)
    if not match:
        raise ValueError(f"the bindings cannot express the declaration {declaration!r}")
    base, stars, name, length = match.groups()
    pointers = stars.count("*") + bool(length)
    is_const = bool(re.search(r"\bconst\b", declaration))
    return Variable(name, base, pointers, is_const, int(length) if length else None)


def _members(body: str) -> dict[str, int]:
    """Every member must state its value, as a number."""
    members = (member.partition("=") for member in body.split(",") if member.strip())
    return {name.strip().removeprefix("LEYDEN_"): int(value) for name, _, value in members}


def parse(text: str) -> Header:
    comment = r"/\*(?:(?!\*/).)*\*/"
    prototype = r"^(?!typedef)(\w[\w *]*?\bleyden_\w+)\(([^()]*)\);"
    functions = {}
    for description, opening, rest in re.findall(rf"(?ms)({comment}\n)?{prototype}", text):
        if "MPI_" not in rest:
            result = _variable(opening)
            parameters = [] if rest == "void" else [_variable(part) for part in rest.split(",")]
            is_collective = "Collective" in description
            functions[result.name] = Function(result.name, result, parameters, is_collective)
    code = re.sub(f"(?s){comment}", "", text)
    reals = dict(re.findall(r"#define LEYDEN_(\w+) (\d+\.\d+)\n", code))
    enums = re.findall(r"\benum (?:leyden_(\w+) )?\{([^}]*)\}", code)
    return Header(functions, reals, [(name, _members(body)) for name, body in enums])
