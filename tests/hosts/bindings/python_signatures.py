"""The table from which the Python package calls C."""

from collections.abc import Iterator

from header import Header, Variable


def _named_members(kind: str, members: dict[str, int]) -> list[str]:
    """Python passes a member by name if all count from 0 and start with the enumeration's name."""
    prefix = f"{kind.upper()}_"
    counts_from_zero = list(members.values()) == list(range(len(members)))
    if counts_from_zero and all(name.startswith(prefix) for name in members):
        return [name.removeprefix(prefix).lower() for name in members]
    return []


def signatures(header: Header) -> Iterator[str]:
    by_name = {kind: names for kind, each in header.enums if (names := _named_members(kind, each))}

    def type_of(variable: Variable) -> str:
        is_named = variable.type in by_name or variable.type == "status"
        if header.is_enum(variable.base) and not is_named:
            return "int" + "*" * variable.pointers
        return variable.type

    yield '"""The C functions and constants. Names and types lack `leyden_` and `const`."""'
    yield "\n# ruff: noqa: E501\n\nFUNCTIONS = {"
    for name, function in header.functions.items():
        parameters = ", ".join(map(type_of, function.parameters))
        yield f'    "{name}": "{type_of(function.result)}({parameters})",'
    yield "}\n\n# The members of each enumeration, from 0."
    yield "ENUMERATIONS: dict[str, tuple[str, ...]] = {"
    for kind, names in by_name.items():
        yield f'    "{kind}": ('
        yield from (f'        "{name}",' for name in names)
        yield "    ),"
    yield "}\n"
    yield from (f"{name} = {value}" for name, value in header.reals.items())
    for kind, members in header.enums:
        if kind not in by_name:
            yield ""
            yield from (f"{name} = {value}" for name, value in members.items())
