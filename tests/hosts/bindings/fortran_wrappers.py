"""The public Fortran functions that follow from their C prototypes by docs/fortran.md's rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from fortran_interfaces import number_type, statement
from header import Function, Header, Variable

WRAPPED = """
    version model_create model_read model_read_state model_replicate model_set_method
    model_set_charges model_set_lennard_jones model_set_pme_parameters model_add_exclusion
    model_add_exception model_add_scaled_pair model_set_wall model_fix_total_charge
    model_free_total_charge model_fix_electrode_total model_fix_electrode_charge model_set_hardness
    model_set_gaussian_widths model_set_thomas_fermi_scales
    model_set_thermopotentiostat model_add_virtual_site model_add_out_of_plane_site
    model_add_four_site_water model_set_external_field model_add_gyration_group

    model_num_atoms model_num_electrodes model_num_gyration_groups model_is_periodic
    model_electrode_name model_boundary model_boundary_is_ambiguous model_boundary_is_stated
    model_species model_file_id model_source model_warning model_host_force

    model_add_pair_expression model_set_parameter model_set_atom_parameter model_add_spline
    model_set_expression_cutoff model_set_expression_shift model_set_expression_correction
    model_set_expression_units model_add_expression_weight model_num_expressions
    model_parameter_name model_parameter

    set_array_unit set_force_mode bind_forces set_stream set_potential set_electrode_charge
    set_parameter get_parameter set_origin advance write_checkpoint read_checkpoint set_charges
    set_field
    evaluate_begin evaluate_end

    term_name get_energy get_virial get_field get_radius_of_gyration get_statistic get_setting
    context_num_workers context_backend context_device_name context_solver context_solver_reason
    disconnect service_size option_text
""".split()

# The meaning of an integer parameter is known from its name.
SWITCHES = {"enabled", "periodic"}
COUNTS = {"count", "num_parents"}  # of the arrays that follow
ATOMS = "atom atoms ids first second site parents oxygen first_hydrogen second_hydrogen".split()
NUMBERED = dict.fromkeys(ATOMS, "atom") | {
    name: name for name in ("electrode", "expression", "group", "parameter", "index")
}


@dataclass
class Wrapper:
    names: list[str] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)  # of the call to C

    def add(self, name: str, declaration: str, argument: str, shape: str = "") -> None:
        self.names.append(name)
        self.declarations.append(f"{declaration} :: {name}{shape}")
        self.arguments.append(argument)


def _type(header: Header, variable: Variable) -> str:
    return str(number_type(header, variable)).replace("integer(c_int)", "integer")


def _add_numbers(
    wrapper: Wrapper, kind: str, parameter: Variable, counted: str | None, owner: str
) -> None:
    """`counted` is the array whose size C gets as the count, and `owner` is a model or context."""
    name, shape = parameter.name, ""
    if parameter.length:
        shape = "(3, 3)" if parameter.length == 9 else f"({parameter.length})"
    elif parameter.pointers and parameter.is_const:
        shape = "(:)"
        if name != counted:
            expected = f"shape({counted})" if counted else "[leyden_model_num_atoms(model)]"
            wrapper.checks.append(f'check_shape("{name}", shape({name}), {expected})')
    if name in NUMBERED:
        noun, numbers = NUMBERED[name], name if shape else f"[{name}]"
        last = f"context%num_{noun}s" if owner == "context" else f"leyden_model_num_{noun}s(model)"
        wrapper.checks.append(f'check_numbers("{noun}", {numbers}, {last})')
    intent = "out" if parameter.pointers and not parameter.is_const else "in"
    declaration = f"{kind}, intent({intent})" + (", optional" if name == "box" else "")
    wrapper.add(name, declaration, f"{name} - 1" if name in NUMBERED else name, shape)


def _wrap_parameters(header: Header, function: Function) -> Wrapper:
    wrapper, counted = Wrapper(), None
    for index, parameter in enumerate(function.parameters):
        name = parameter.name
        if parameter.base in ("model", "context"):
            only_reads = parameter.is_const or function.name.startswith("get_")
            intent = "out" if parameter.pointers == 2 else "in" if only_reads else "inout"
            wrapper.add(name, f"type(leyden_{parameter.base}), intent({intent})", f"{name}%handle")
        elif parameter.type == "char*":
            wrapper.add(name, "character(*), intent(in)", f"to_c({name})")
        elif parameter.type == "void*":
            wrapper.add(name, "type(c_ptr), intent(in)", name)
        elif name in SWITCHES:
            wrapper.add(name, "logical, intent(in)", f"merge(1, 0, {name})")
        elif name in COUNTS:
            counted = function.parameters[index + 1].name
            wrapper.arguments.append(f"size({counted})")
        else:
            owner = function.parameters[0].name
            _add_numbers(wrapper, _type(header, parameter), parameter, counted, owner)
    return wrapper


def _result(header: Header, function: Function, call: str, checks: list[str]) -> list[str]:
    """Declares and sets the result. Only a function that returns a status makes its checks."""
    if function.result.type == "status":
        steps = [f"status = {check}" for check in (*checks, f"from_library({call})")]
        body = [steps[0], *(f"if (status == 0) {step}" for step in steps[1:])]
        if checks and function.is_collective:
            body.insert(-1, "status = agree(context, status)")
        return ["integer :: status", *body]
    if function.result.type == "char*":
        return ["character(:), allocatable :: answer", f"answer = from_c({call})"]
    if "_is_" in function.name:
        return ["logical :: answer", f"answer = {call} /= 0"]
    return [f"{_type(header, function.result)} :: answer", f"answer = {call}"]


def _procedure(header: Header, function: Function) -> Iterator[str]:
    wrapper = _wrap_parameters(header, function)
    signature = f"leyden_{function.name}({', '.join(wrapper.names)})"
    call = f"c_{function.name}({', '.join(wrapper.arguments)})"
    if function.result.type == "void":
        unit, body = "subroutine", [f"call {call}"]
    else:
        unit, body = "function", _result(header, function, call, wrapper.checks)
        signature += " result(status)" if function.result.type == "status" else " result(answer)"
    yield "\n    !> Collective." if function.is_collective else ""
    yield statement(1, f"{unit} {signature}")
    yield from (statement(2, line) for line in wrapper.declarations + body)
    yield statement(1, f"end {unit}")


def wrappers(header: Header) -> Iterator[str]:
    yield "! The public functions that only check and convert their arguments, and then call C."
    yield "module leyden_wrappers\n    use leyden_handles\n    use leyden_interfaces"
    yield "    use leyden_status\n    implicit none\n    private"
    yield from (f"    public :: leyden_{name}" for name in WRAPPED)
    yield "\ncontains"
    for name in WRAPPED:
        yield from _procedure(header, header.functions[name])
    yield "end module"
