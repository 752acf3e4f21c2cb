"""The constants of the Fortran module, and its private interfaces to the C functions."""

import textwrap
from collections.abc import Iterator

from header import Header, Variable

NUMBERS = {
    "int": "integer(c_int)",
    "int64_t": "integer(c_int64_t)",
    "uint64_t": "integer(c_int64_t)",
    "size_t": "integer(c_size_t)",
    "double": "real(c_double)",
}

# C does not say whether a pointer receives one number or many. These receive many.
OUTPUT_ARRAYS = {"positions", "capacitances", "values", "energies", "virials"}


def statement(depth: int, text: str) -> str:
    """Indents a statement, and continues it on further lines if it is long."""
    indent = "    " * depth
    lines = textwrap.wrap(
        text, 98, initial_indent=indent, subsequent_indent=indent + 8 * " ", break_long_words=False
    )
    return " &\n".join(lines)


def number_type(header: Header, variable: Variable) -> str | None:
    return NUMBERS.get("int" if header.is_enum(variable.base) else variable.base)


def _declaration(header: Header, parameter: Variable) -> str:
    name, number = parameter.name, number_type(header, parameter)
    intent = "intent(in)" if parameter.is_const else "intent(inout)"
    is_array = parameter.is_const or parameter.length or name in OUTPUT_ARRAYS
    shaped = f"{name}(*)" if is_array else name
    if parameter.base.endswith("_handler"):
        return f"type(c_funptr), value :: {name}"
    if parameter.pointers == 0:
        return f"{number}, value :: {name}"
    if parameter.pointers == 2:
        return f"type(c_ptr), {intent} :: {shaped}"
    if parameter.base == "char":
        return f"character(kind=c_char), {intent} :: {name}(*)"
    if number:  # An argument that is left out reaches C as NULL.
        return f"{number}, {intent}, optional :: {shaped}"
    return f"type(c_ptr), value :: {name}"


def interfaces(header: Header) -> Iterator[str]:
    yield "! Interfaces to the C functions, with c_ in place of leyden_ in their names."
    yield "module leyden_interfaces\n    use, intrinsic :: iso_c_binding\n    implicit none\n"
    yield "    interface"
    for name, function in header.functions.items():
        result = function.result
        unit = "subroutine" if result.type == "void" else "function"
        names = ", ".join(parameter.name for parameter in function.parameters)
        yield statement(2, f'{unit} c_{name}({names}) bind(c,name="leyden_{name}")')
        yield statement(3, "import")
        yield from (statement(3, _declaration(header, each)) for each in function.parameters)
        if unit == "function":
            kind = "type(c_ptr)" if result.pointers else number_type(header, result)
            yield statement(3, f"{kind} :: c_{name}")
        yield statement(2, f"end {unit}")
    yield "    end interface\nend module"


def constants(header: Header) -> Iterator[str]:
    yield "module leyden_constants\n    use, intrinsic :: iso_c_binding, only: c_double"
    yield "    implicit none\n    private :: c_double\n"
    for name, real in header.reals.items():
        yield f"    real(c_double), parameter :: LEYDEN_{name} = {real}_c_double"
    for _, members in header.enums:
        yield ""
        yield from (f"    integer, parameter :: LEYDEN_{name} = {n}" for name, n in members.items())
    yield "end module"
