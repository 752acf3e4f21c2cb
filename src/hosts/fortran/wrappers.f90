! Generated from leyden.h and bridge.h by tests/hosts/bindings/generate.py. Do not edit.
! The public functions that only check and convert their arguments, and then call C.
module leyden_wrappers
    use leyden_handles
    use leyden_interfaces
    use leyden_status
    implicit none
    private
    public :: leyden_version
    public :: leyden_model_create
    public :: leyden_model_read
    public :: leyden_model_read_state
    public :: leyden_model_replicate
    public :: leyden_model_set_method
    public :: leyden_model_set_charges
    public :: leyden_model_set_lennard_jones
    public :: leyden_model_set_pme_parameters
    public :: leyden_model_add_exclusion
    public :: leyden_model_add_exception
    public :: leyden_model_add_scaled_pair
    public :: leyden_model_set_wall
    public :: leyden_model_fix_total_charge
    public :: leyden_model_free_total_charge
    public :: leyden_model_fix_electrode_total
    public :: leyden_model_fix_electrode_charge
    public :: leyden_model_set_hardness
    public :: leyden_model_set_gaussian_widths
    public :: leyden_model_set_thomas_fermi_scales
    public :: leyden_model_set_thermopotentiostat
    public :: leyden_model_add_virtual_site
    public :: leyden_model_add_out_of_plane_site
    public :: leyden_model_add_four_site_water
    public :: leyden_model_set_external_field
    public :: leyden_model_add_gyration_group
    public :: leyden_model_num_atoms
    public :: leyden_model_num_electrodes
    public :: leyden_model_num_gyration_groups
    public :: leyden_model_is_periodic
    public :: leyden_model_electrode_name
    public :: leyden_model_boundary
    public :: leyden_model_boundary_is_ambiguous
    public :: leyden_model_boundary_is_stated
    public :: leyden_model_species
    public :: leyden_model_file_id
    public :: leyden_model_source
    public :: leyden_model_warning
    public :: leyden_model_host_force
    public :: leyden_model_add_pair_expression
    public :: leyden_model_set_parameter
    public :: leyden_model_set_atom_parameter
    public :: leyden_model_add_spline
    public :: leyden_model_set_expression_cutoff
    public :: leyden_model_set_expression_shift
    public :: leyden_model_set_expression_correction
    public :: leyden_model_set_expression_units
    public :: leyden_model_add_expression_weight
    public :: leyden_model_num_expressions
    public :: leyden_model_parameter_name
    public :: leyden_model_parameter
    public :: leyden_set_array_unit
    public :: leyden_set_force_mode
    public :: leyden_bind_forces
    public :: leyden_set_stream
    public :: leyden_set_potential
    public :: leyden_set_electrode_charge
    public :: leyden_set_parameter
    public :: leyden_get_parameter
    public :: leyden_set_origin
    public :: leyden_advance
    public :: leyden_write_checkpoint
    public :: leyden_read_checkpoint
    public :: leyden_set_charges
    public :: leyden_set_field
    public :: leyden_evaluate_begin
    public :: leyden_evaluate_end
    public :: leyden_term_name
    public :: leyden_get_energy
    public :: leyden_get_virial
    public :: leyden_get_field
    public :: leyden_get_radius_of_gyration
    public :: leyden_get_statistic
    public :: leyden_get_setting
    public :: leyden_context_num_workers
    public :: leyden_context_backend
    public :: leyden_context_device_name
    public :: leyden_context_solver
    public :: leyden_context_solver_reason
    public :: leyden_disconnect
    public :: leyden_service_size
    public :: leyden_option_text

contains

    function leyden_version() result(answer)
        character(:), allocatable :: answer
        answer = from_c(c_version())
    end function

    function leyden_model_create(num_atoms, model) result(status)
        integer, intent(in) :: num_atoms
        type(leyden_model), intent(out) :: model
        integer :: status
        status = from_library(c_model_create(num_atoms, model%handle))
    end function

    function leyden_model_read(path, model) result(status)
        character(*), intent(in) :: path
        type(leyden_model), intent(out) :: model
        integer :: status
        status = from_library(c_model_read(to_c(path), model%handle))
    end function

    function leyden_model_read_state(model, path) result(status)
        type(leyden_model), intent(inout) :: model
        character(*), intent(in) :: path
        integer :: status
        status = from_library(c_model_read_state(model%handle, to_c(path)))
    end function

    function leyden_model_replicate(model, counts, replica) result(status)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: counts(3)
        type(leyden_model), intent(out) :: replica
        integer :: status
        status = from_library(c_model_replicate(model%handle, counts, replica%handle))
    end function

    function leyden_model_set_method(model, method, cutoff) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: method
        real(c_double), intent(in) :: cutoff
        integer :: status
        status = from_library(c_model_set_method(model%handle, method, cutoff))
    end function

    function leyden_model_set_charges(model, charges) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: charges(:)
        integer :: status
        status = check_shape("charges", shape(charges), [leyden_model_num_atoms(model)])
        if (status == 0) status = from_library(c_model_set_charges(model%handle, charges))
    end function

    function leyden_model_set_lennard_jones(model, sigmas, epsilons) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: sigmas(:)
        real(c_double), intent(in) :: epsilons(:)
        integer :: status
        status = check_shape("sigmas", shape(sigmas), [leyden_model_num_atoms(model)])
        if (status == 0) status = check_shape("epsilons", shape(epsilons), &
                [leyden_model_num_atoms(model)])
        if (status == 0) status = from_library(c_model_set_lennard_jones(model%handle, sigmas, &
                epsilons))
    end function

    function leyden_model_set_pme_parameters(model, splitting, grid) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: splitting
        integer, intent(in) :: grid(3)
        integer :: status
        status = from_library(c_model_set_pme_parameters(model%handle, splitting, grid))
    end function

    function leyden_model_add_exclusion(model, first, second) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: first
        integer, intent(in) :: second
        integer :: status
        status = check_numbers("atom", [first], leyden_model_num_atoms(model))
        if (status == 0) status = check_numbers("atom", [second], leyden_model_num_atoms(model))
        if (status == 0) status = from_library(c_model_add_exclusion(model%handle, first - 1, &
                second - 1))
    end function

    function leyden_model_add_exception(model, first, second, parts, charge_product, sigma, &
            epsilon) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: first
        integer, intent(in) :: second
        integer, intent(in) :: parts
        real(c_double), intent(in) :: charge_product
        real(c_double), intent(in) :: sigma
        real(c_double), intent(in) :: epsilon
        integer :: status
        status = check_numbers("atom", [first], leyden_model_num_atoms(model))
        if (status == 0) status = check_numbers("atom", [second], leyden_model_num_atoms(model))
        if (status == 0) status = from_library(c_model_add_exception(model%handle, first - 1, &
                second - 1, parts, charge_product, sigma, epsilon))
    end function

    function leyden_model_add_scaled_pair(model, first, second, coulomb_weight, &
            lennard_jones_weight) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: first
        integer, intent(in) :: second
        real(c_double), intent(in) :: coulomb_weight
        real(c_double), intent(in) :: lennard_jones_weight
        integer :: status
        status = check_numbers("atom", [first], leyden_model_num_atoms(model))
        if (status == 0) status = check_numbers("atom", [second], leyden_model_num_atoms(model))
        if (status == 0) status = from_library(c_model_add_scaled_pair(model%handle, first - 1, &
                second - 1, coulomb_weight, lennard_jones_weight))
    end function

    function leyden_model_set_wall(model, atoms) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: atoms(:)
        integer :: status
        status = check_numbers("atom", atoms, leyden_model_num_atoms(model))
        if (status == 0) status = from_library(c_model_set_wall(model%handle, size(atoms), atoms - &
                1))
    end function

    function leyden_model_fix_total_charge(model, charge) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: charge
        integer :: status
        status = from_library(c_model_fix_total_charge(model%handle, charge))
    end function

    function leyden_model_free_total_charge(model) result(status)
        type(leyden_model), intent(inout) :: model
        integer :: status
        status = from_library(c_model_free_total_charge(model%handle))
    end function

    function leyden_model_fix_electrode_total(model, charge) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: charge
        integer :: status
        status = from_library(c_model_fix_electrode_total(model%handle, charge))
    end function

    function leyden_model_fix_electrode_charge(model, electrode, charge) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: electrode
        real(c_double), intent(in) :: charge
        integer :: status
        status = check_numbers("electrode", [electrode], leyden_model_num_electrodes(model))
        if (status == 0) status = from_library(c_model_fix_electrode_charge(model%handle, &
                electrode - 1, charge))
    end function

    function leyden_model_set_hardness(model, hardnesses) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: hardnesses(:)
        integer :: status
        status = check_shape("hardnesses", shape(hardnesses), [leyden_model_num_atoms(model)])
        if (status == 0) status = from_library(c_model_set_hardness(model%handle, hardnesses))
    end function

    function leyden_model_set_gaussian_widths(model, widths) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: widths(:)
        integer :: status
        status = check_shape("widths", shape(widths), [leyden_model_num_atoms(model)])
        if (status == 0) status = from_library(c_model_set_gaussian_widths(model%handle, widths))
    end function

    function leyden_model_set_thomas_fermi_scales(model, scales) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: scales(:)
        integer :: status
        status = check_shape("scales", shape(scales), [leyden_model_num_atoms(model)])
        if (status == 0) status = from_library(c_model_set_thomas_fermi_scales(model%handle, &
                scales))
    end function

    function leyden_model_set_thermopotentiostat(model, temperature, time_constant, seed) &
            result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: temperature
        real(c_double), intent(in) :: time_constant
        integer(c_int64_t), intent(in) :: seed
        integer :: status
        status = from_library(c_model_set_thermopotentiostat(model%handle, temperature, &
                time_constant, seed))
    end function

    function leyden_model_add_virtual_site(model, site, parents, weights) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: site
        integer, intent(in) :: parents(:)
        real(c_double), intent(in) :: weights(:)
        integer :: status
        status = check_numbers("atom", [site], leyden_model_num_atoms(model))
        if (status == 0) status = check_numbers("atom", parents, leyden_model_num_atoms(model))
        if (status == 0) status = check_shape("weights", shape(weights), shape(parents))
        if (status == 0) status = from_library(c_model_add_virtual_site(model%handle, site - 1, &
                size(parents), parents - 1, weights))
    end function

    function leyden_model_add_out_of_plane_site(model, site, parents, weights) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: site
        integer, intent(in) :: parents(3)
        real(c_double), intent(in) :: weights(3)
        integer :: status
        status = check_numbers("atom", [site], leyden_model_num_atoms(model))
        if (status == 0) status = check_numbers("atom", parents, leyden_model_num_atoms(model))
        if (status == 0) status = from_library(c_model_add_out_of_plane_site(model%handle, site - &
                1, parents - 1, weights))
    end function

    function leyden_model_add_four_site_water(model, oxygen, first_hydrogen, second_hydrogen, &
            weight) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: oxygen
        integer, intent(in) :: first_hydrogen
        integer, intent(in) :: second_hydrogen
        real(c_double), intent(in) :: weight
        integer :: status
        status = check_numbers("atom", [oxygen], leyden_model_num_atoms(model))
        if (status == 0) status = check_numbers("atom", [first_hydrogen], &
                leyden_model_num_atoms(model))
        if (status == 0) status = check_numbers("atom", [second_hydrogen], &
                leyden_model_num_atoms(model))
        if (status == 0) status = from_library(c_model_add_four_site_water(model%handle, oxygen - &
                1, first_hydrogen - 1, second_hydrogen - 1, weight))
    end function

    function leyden_model_set_external_field(model, field) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: field(3)
        integer :: status
        status = from_library(c_model_set_external_field(model%handle, field))
    end function

    function leyden_model_add_gyration_group(model, atoms, strength) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: atoms(:)
        real(c_double), intent(in) :: strength
        integer :: status
        status = check_numbers("atom", atoms, leyden_model_num_atoms(model))
        if (status == 0) status = from_library(c_model_add_gyration_group(model%handle, &
                size(atoms), atoms - 1, strength))
    end function

    function leyden_model_num_atoms(model) result(answer)
        type(leyden_model), intent(in) :: model
        integer :: answer
        answer = c_model_num_atoms(model%handle)
    end function

    function leyden_model_num_electrodes(model) result(answer)
        type(leyden_model), intent(in) :: model
        integer :: answer
        answer = c_model_num_electrodes(model%handle)
    end function

    function leyden_model_num_gyration_groups(model) result(answer)
        type(leyden_model), intent(in) :: model
        integer :: answer
        answer = c_model_num_gyration_groups(model%handle)
    end function

    function leyden_model_is_periodic(model) result(answer)
        type(leyden_model), intent(in) :: model
        logical :: answer
        answer = c_model_is_periodic(model%handle) /= 0
    end function

    function leyden_model_electrode_name(model, electrode) result(answer)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: electrode
        character(:), allocatable :: answer
        answer = from_c(c_model_electrode_name(model%handle, electrode - 1))
    end function

    function leyden_model_boundary(model) result(answer)
        type(leyden_model), intent(in) :: model
        integer :: answer
        answer = c_model_boundary(model%handle)
    end function

    function leyden_model_boundary_is_ambiguous(model) result(answer)
        type(leyden_model), intent(in) :: model
        logical :: answer
        answer = c_model_boundary_is_ambiguous(model%handle) /= 0
    end function

    function leyden_model_boundary_is_stated(model) result(answer)
        type(leyden_model), intent(in) :: model
        logical :: answer
        answer = c_model_boundary_is_stated(model%handle) /= 0
    end function

    function leyden_model_species(model, atom) result(answer)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: atom
        character(:), allocatable :: answer
        answer = from_c(c_model_species(model%handle, atom - 1))
    end function

    function leyden_model_file_id(model, atom) result(answer)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: atom
        integer(c_int64_t) :: answer
        answer = c_model_file_id(model%handle, atom - 1)
    end function

    function leyden_model_source(model, index) result(answer)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: index
        character(:), allocatable :: answer
        answer = from_c(c_model_source(model%handle, index - 1))
    end function

    function leyden_model_warning(model, index) result(answer)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: index
        character(:), allocatable :: answer
        answer = from_c(c_model_warning(model%handle, index - 1))
    end function

    function leyden_model_host_force(model, index) result(answer)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: index
        character(:), allocatable :: answer
        answer = from_c(c_model_host_force(model%handle, index - 1))
    end function

    function leyden_model_add_pair_expression(model, energy) result(status)
        type(leyden_model), intent(inout) :: model
        character(*), intent(in) :: energy
        integer :: status
        status = from_library(c_model_add_pair_expression(model%handle, to_c(energy)))
    end function

    function leyden_model_set_parameter(model, name, value) result(status)
        type(leyden_model), intent(inout) :: model
        character(*), intent(in) :: name
        real(c_double), intent(in) :: value
        integer :: status
        status = from_library(c_model_set_parameter(model%handle, to_c(name), value))
    end function

    function leyden_model_set_atom_parameter(model, expression, name, values) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: expression
        character(*), intent(in) :: name
        real(c_double), intent(in) :: values(:)
        integer :: status
        status = check_numbers("expression", [expression], leyden_model_num_expressions(model))
        if (status == 0) status = check_shape("values", shape(values), &
                [leyden_model_num_atoms(model)])
        if (status == 0) status = from_library(c_model_set_atom_parameter(model%handle, expression &
                - 1, to_c(name), values))
    end function

    function leyden_model_add_spline(model, expression, name, values, low, high, periodic) &
            result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: expression
        character(*), intent(in) :: name
        real(c_double), intent(in) :: values(:)
        real(c_double), intent(in) :: low
        real(c_double), intent(in) :: high
        logical, intent(in) :: periodic
        integer :: status
        status = check_numbers("expression", [expression], leyden_model_num_expressions(model))
        if (status == 0) status = from_library(c_model_add_spline(model%handle, expression - 1, &
                to_c(name), size(values), values, low, high, merge(1, 0, periodic)))
    end function

    function leyden_model_set_expression_cutoff(model, expression, cutoff, switching_distance) &
            result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: expression
        real(c_double), intent(in) :: cutoff
        real(c_double), intent(in) :: switching_distance
        integer :: status
        status = check_numbers("expression", [expression], leyden_model_num_expressions(model))
        if (status == 0) status = from_library(c_model_set_expression_cutoff(model%handle, &
                expression - 1, cutoff, switching_distance))
    end function

    function leyden_model_set_expression_shift(model, expression, enabled) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: expression
        logical, intent(in) :: enabled
        integer :: status
        status = check_numbers("expression", [expression], leyden_model_num_expressions(model))
        if (status == 0) status = from_library(c_model_set_expression_shift(model%handle, &
                expression - 1, merge(1, 0, enabled)))
    end function

    function leyden_model_set_expression_correction(model, expression, enabled) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: expression
        logical, intent(in) :: enabled
        integer :: status
        status = check_numbers("expression", [expression], leyden_model_num_expressions(model))
        if (status == 0) status = from_library(c_model_set_expression_correction(model%handle, &
                expression - 1, merge(1, 0, enabled)))
    end function

    function leyden_model_set_expression_units(model, expression, length, energy) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: expression
        real(c_double), intent(in) :: length
        real(c_double), intent(in) :: energy
        integer :: status
        status = check_numbers("expression", [expression], leyden_model_num_expressions(model))
        if (status == 0) status = from_library(c_model_set_expression_units(model%handle, &
                expression - 1, length, energy))
    end function

    function leyden_model_add_expression_weight(model, first, second, weight) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: first
        integer, intent(in) :: second
        real(c_double), intent(in) :: weight
        integer :: status
        status = check_numbers("atom", [first], leyden_model_num_atoms(model))
        if (status == 0) status = check_numbers("atom", [second], leyden_model_num_atoms(model))
        if (status == 0) status = from_library(c_model_add_expression_weight(model%handle, first - &
                1, second - 1, weight))
    end function

    function leyden_model_num_expressions(model) result(answer)
        type(leyden_model), intent(in) :: model
        integer :: answer
        answer = c_model_num_expressions(model%handle)
    end function

    function leyden_model_parameter_name(model, parameter) result(answer)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: parameter
        character(:), allocatable :: answer
        answer = from_c(c_model_parameter_name(model%handle, parameter - 1))
    end function

    function leyden_model_parameter(model, parameter) result(answer)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: parameter
        real(c_double) :: answer
        answer = c_model_parameter(model%handle, parameter - 1)
    end function

    function leyden_set_array_unit(context, array, unit) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in) :: array
        real(c_double), intent(in) :: unit
        integer :: status
        status = from_library(c_set_array_unit(context%handle, array, unit))
    end function

    function leyden_set_force_mode(context, mode) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in) :: mode
        integer :: status
        status = from_library(c_set_force_mode(context%handle, mode))
    end function

    function leyden_bind_forces(context, forces) result(status)
        type(leyden_context), intent(inout) :: context
        type(c_ptr), intent(in) :: forces
        integer :: status
        status = from_library(c_bind_forces(context%handle, forces))
    end function

    function leyden_set_stream(context, stream) result(status)
        type(leyden_context), intent(inout) :: context
        type(c_ptr), intent(in) :: stream
        integer :: status
        status = from_library(c_set_stream(context%handle, stream))
    end function

    !> Collective.
    function leyden_set_potential(context, electrode, potential) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in) :: electrode
        real(c_double), intent(in) :: potential
        integer :: status
        status = check_numbers("electrode", [electrode], context%num_electrodes)
        status = agree(context, status)
        if (status == 0) status = from_library(c_set_potential(context%handle, electrode - 1, &
                potential))
    end function

    !> Collective.
    function leyden_set_electrode_charge(context, electrode, charge) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in) :: electrode
        real(c_double), intent(in) :: charge
        integer :: status
        status = check_numbers("electrode", [electrode], context%num_electrodes)
        status = agree(context, status)
        if (status == 0) status = from_library(c_set_electrode_charge(context%handle, electrode - &
                1, charge))
    end function

    !> Collective.
    function leyden_set_parameter(context, name, value) result(status)
        type(leyden_context), intent(inout) :: context
        character(*), intent(in) :: name
        real(c_double), intent(in) :: value
        integer :: status
        status = from_library(c_set_parameter(context%handle, to_c(name), value))
    end function

    function leyden_get_parameter(context, name, value) result(status)
        type(leyden_context), intent(in) :: context
        character(*), intent(in) :: name
        real(c_double), intent(out) :: value
        integer :: status
        status = from_library(c_get_parameter(context%handle, to_c(name), value))
    end function

    !> Collective.
    function leyden_set_origin(context, origin) result(status)
        type(leyden_context), intent(inout) :: context
        real(c_double), intent(in) :: origin(3)
        integer :: status
        status = from_library(c_set_origin(context%handle, origin))
    end function

    !> Collective.
    function leyden_advance(context, step, length) result(status)
        type(leyden_context), intent(inout) :: context
        integer(c_int64_t), intent(in) :: step
        real(c_double), intent(in) :: length
        integer :: status
        status = from_library(c_advance(context%handle, step, length))
    end function

    !> Collective.
    function leyden_write_checkpoint(context, path) result(status)
        type(leyden_context), intent(inout) :: context
        character(*), intent(in) :: path
        integer :: status
        status = from_library(c_write_checkpoint(context%handle, to_c(path)))
    end function

    !> Collective.
    function leyden_read_checkpoint(context, path) result(status)
        type(leyden_context), intent(inout) :: context
        character(*), intent(in) :: path
        integer :: status
        status = from_library(c_read_checkpoint(context%handle, to_c(path)))
    end function

    !> Collective.
    function leyden_set_charges(context, ids, charges) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in) :: ids(:)
        real(c_double), intent(in) :: charges(:)
        integer :: status
        status = check_numbers("atom", ids, context%num_atoms)
        if (status == 0) status = check_shape("charges", shape(charges), shape(ids))
        status = agree(context, status)
        if (status == 0) status = from_library(c_set_charges(context%handle, size(ids), ids - 1, &
                charges))
    end function

    !> Collective.
    function leyden_set_field(context, field) result(status)
        type(leyden_context), intent(inout) :: context
        real(c_double), intent(in) :: field(3)
        integer :: status
        status = from_library(c_set_field(context%handle, field))
    end function

    function leyden_evaluate_begin(context, box, positions, request) result(status)
        type(leyden_context), intent(inout) :: context
        real(c_double), intent(in), optional :: box(3, 3)
        type(c_ptr), intent(in) :: positions
        integer, intent(in) :: request
        integer :: status
        status = from_library(c_evaluate_begin(context%handle, box, positions, request))
    end function

    function leyden_evaluate_end(context) result(status)
        type(leyden_context), intent(inout) :: context
        integer :: status
        status = from_library(c_evaluate_end(context%handle))
    end function

    function leyden_term_name(term) result(answer)
        integer, intent(in) :: term
        character(:), allocatable :: answer
        answer = from_c(c_term_name(term))
    end function

    function leyden_get_energy(context, term, energy) result(status)
        type(leyden_context), intent(in) :: context
        integer, intent(in) :: term
        real(c_double), intent(out) :: energy
        integer :: status
        status = from_library(c_get_energy(context%handle, term, energy))
    end function

    function leyden_get_virial(context, virial) result(status)
        type(leyden_context), intent(in) :: context
        real(c_double), intent(out) :: virial(3, 3)
        integer :: status
        status = from_library(c_get_virial(context%handle, virial))
    end function

    function leyden_get_field(context, field) result(status)
        type(leyden_context), intent(in) :: context
        real(c_double), intent(out) :: field(3)
        integer :: status
        status = from_library(c_get_field(context%handle, field))
    end function

    function leyden_get_radius_of_gyration(context, group, radius) result(status)
        type(leyden_context), intent(in) :: context
        integer, intent(in) :: group
        real(c_double), intent(out) :: radius
        integer :: status
        status = check_numbers("group", [group], context%num_groups)
        if (status == 0) status = from_library(c_get_radius_of_gyration(context%handle, group - 1, &
                radius))
    end function

    function leyden_get_statistic(context, statistic, value) result(status)
        type(leyden_context), intent(in) :: context
        integer, intent(in) :: statistic
        integer(c_int64_t), intent(out) :: value
        integer :: status
        status = from_library(c_get_statistic(context%handle, statistic, value))
    end function

    function leyden_get_setting(context, setting, value) result(status)
        type(leyden_context), intent(in) :: context
        integer, intent(in) :: setting
        real(c_double), intent(out) :: value
        integer :: status
        status = from_library(c_get_setting(context%handle, setting, value))
    end function

    function leyden_context_num_workers(context) result(answer)
        type(leyden_context), intent(in) :: context
        integer :: answer
        answer = c_context_num_workers(context%handle)
    end function

    function leyden_context_backend(context) result(answer)
        type(leyden_context), intent(in) :: context
        integer :: answer
        answer = c_context_backend(context%handle)
    end function

    function leyden_context_device_name(context) result(answer)
        type(leyden_context), intent(in) :: context
        character(:), allocatable :: answer
        answer = from_c(c_context_device_name(context%handle))
    end function

    function leyden_context_solver(context) result(answer)
        type(leyden_context), intent(in) :: context
        integer :: answer
        answer = c_context_solver(context%handle)
    end function

    function leyden_context_solver_reason(context) result(answer)
        type(leyden_context), intent(in) :: context
        character(:), allocatable :: answer
        answer = from_c(c_context_solver_reason(context%handle))
    end function

    subroutine leyden_disconnect()
        call c_disconnect()
    end subroutine

    function leyden_service_size() result(answer)
        integer :: answer
        answer = c_service_size()
    end function

    function leyden_option_text(index, field) result(answer)
        integer, intent(in) :: index
        integer, intent(in) :: field
        character(:), allocatable :: answer
        answer = from_c(c_option_text(index - 1, field))
    end function
end module
