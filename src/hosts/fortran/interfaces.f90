! Generated from leyden.h and bridge.h by tests/hosts/bindings/generate.py. Do not edit.
! Interfaces to the C functions, with c_ in place of leyden_ in their names.
module leyden_interfaces
    use, intrinsic :: iso_c_binding
    implicit none

    interface
        function c_error_message() bind(c,name="leyden_error_message")
            import
            type(c_ptr) :: c_error_message
        end function
        function c_last_breakdown() bind(c,name="leyden_last_breakdown")
            import
            integer(c_int) :: c_last_breakdown
        end function
        function c_version() bind(c,name="leyden_version")
            import
            type(c_ptr) :: c_version
        end function
        function c_dependency(index) bind(c,name="leyden_dependency")
            import
            integer(c_int), value :: index
            type(c_ptr) :: c_dependency
        end function
        function c_model_create(num_atoms, model) bind(c,name="leyden_model_create")
            import
            integer(c_int), value :: num_atoms
            type(c_ptr), intent(inout) :: model
            integer(c_int) :: c_model_create
        end function
        function c_model_read(path, model) bind(c,name="leyden_model_read")
            import
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), intent(inout) :: model
            integer(c_int) :: c_model_read
        end function
        function c_model_read_with_groups(path, num_groups, names, counts, ids, model) &
                bind(c,name="leyden_model_read_with_groups")
            import
            character(kind=c_char), intent(in) :: path(*)
            integer(c_int), value :: num_groups
            type(c_ptr), intent(in) :: names(*)
            integer(c_int), intent(in), optional :: counts(*)
            integer(c_int64_t), intent(in), optional :: ids(*)
            type(c_ptr), intent(inout) :: model
            integer(c_int) :: c_model_read_with_groups
        end function
        function c_model_read_xml(text, model) bind(c,name="leyden_model_read_xml")
            import
            character(kind=c_char), intent(in) :: text(*)
            type(c_ptr), intent(inout) :: model
            integer(c_int) :: c_model_read_xml
        end function
        function c_model_read_state(model, path) bind(c,name="leyden_model_read_state")
            import
            type(c_ptr), value :: model
            character(kind=c_char), intent(in) :: path(*)
            integer(c_int) :: c_model_read_state
        end function
        subroutine c_model_destroy(model) bind(c,name="leyden_model_destroy")
            import
            type(c_ptr), value :: model
        end subroutine
        function c_model_set_method(model, method, cutoff) bind(c,name="leyden_model_set_method")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: method
            real(c_double), value :: cutoff
            integer(c_int) :: c_model_set_method
        end function
        function c_model_set_periodic(model, periodic) bind(c,name="leyden_model_set_periodic")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: periodic
            integer(c_int) :: c_model_set_periodic
        end function
        function c_model_set_charges(model, charges) bind(c,name="leyden_model_set_charges")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in), optional :: charges(*)
            integer(c_int) :: c_model_set_charges
        end function
        function c_model_set_lennard_jones(model, sigmas, epsilons) &
                bind(c,name="leyden_model_set_lennard_jones")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in), optional :: sigmas(*)
            real(c_double), intent(in), optional :: epsilons(*)
            integer(c_int) :: c_model_set_lennard_jones
        end function
        function c_model_set_mixing(model, mixing) bind(c,name="leyden_model_set_mixing")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: mixing
            integer(c_int) :: c_model_set_mixing
        end function
        function c_model_set_pair_table(model, num_types, types, sigmas, epsilons) &
                bind(c,name="leyden_model_set_pair_table")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: num_types
            integer(c_int), intent(in), optional :: types(*)
            real(c_double), intent(in), optional :: sigmas(*)
            real(c_double), intent(in), optional :: epsilons(*)
            integer(c_int) :: c_model_set_pair_table
        end function
        function c_model_set_lennard_jones_shift(model, enabled) &
                bind(c,name="leyden_model_set_lennard_jones_shift")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: enabled
            integer(c_int) :: c_model_set_lennard_jones_shift
        end function
        function c_model_set_lennard_jones_cutoff(model, cutoff) &
                bind(c,name="leyden_model_set_lennard_jones_cutoff")
            import
            type(c_ptr), value :: model
            real(c_double), value :: cutoff
            integer(c_int) :: c_model_set_lennard_jones_cutoff
        end function
        function c_model_set_switching_distance(model, distance) &
                bind(c,name="leyden_model_set_switching_distance")
            import
            type(c_ptr), value :: model
            real(c_double), value :: distance
            integer(c_int) :: c_model_set_switching_distance
        end function
        function c_model_set_dispersion_correction(model, enabled) &
                bind(c,name="leyden_model_set_dispersion_correction")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: enabled
            integer(c_int) :: c_model_set_dispersion_correction
        end function
        function c_model_set_dielectric(model, dielectric) &
                bind(c,name="leyden_model_set_dielectric")
            import
            type(c_ptr), value :: model
            real(c_double), value :: dielectric
            integer(c_int) :: c_model_set_dielectric
        end function
        function c_model_set_tolerance(model, tolerance) bind(c,name="leyden_model_set_tolerance")
            import
            type(c_ptr), value :: model
            real(c_double), value :: tolerance
            integer(c_int) :: c_model_set_tolerance
        end function
        function c_model_set_pme_parameters(model, splitting, grid) &
                bind(c,name="leyden_model_set_pme_parameters")
            import
            type(c_ptr), value :: model
            real(c_double), value :: splitting
            integer(c_int), intent(in), optional :: grid(*)
            integer(c_int) :: c_model_set_pme_parameters
        end function
        function c_model_add_exclusion(model, first, second) &
                bind(c,name="leyden_model_add_exclusion")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: first
            integer(c_int), value :: second
            integer(c_int) :: c_model_add_exclusion
        end function
        function c_model_add_exception(model, first, second, parts, charge_product, sigma, &
                epsilon) bind(c,name="leyden_model_add_exception")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: first
            integer(c_int), value :: second
            integer(c_int), value :: parts
            real(c_double), value :: charge_product
            real(c_double), value :: sigma
            real(c_double), value :: epsilon
            integer(c_int) :: c_model_add_exception
        end function
        function c_model_add_scaled_pair(model, first, second, coulomb_weight, &
                lennard_jones_weight) bind(c,name="leyden_model_add_scaled_pair")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: first
            integer(c_int), value :: second
            real(c_double), value :: coulomb_weight
            real(c_double), value :: lennard_jones_weight
            integer(c_int) :: c_model_add_scaled_pair
        end function
        function c_model_set_periodic_exceptions(model, periodic) &
                bind(c,name="leyden_model_set_periodic_exceptions")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: periodic
            integer(c_int) :: c_model_set_periodic_exceptions
        end function
        function c_model_set_wall(model, count, atoms) bind(c,name="leyden_model_set_wall")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: count
            integer(c_int), intent(in), optional :: atoms(*)
            integer(c_int) :: c_model_set_wall
        end function
        function c_model_add_electrode(model, name, count, atoms, potential, gaussian_width, &
                thomas_fermi_scale) bind(c,name="leyden_model_add_electrode")
            import
            type(c_ptr), value :: model
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int), value :: count
            integer(c_int), intent(in), optional :: atoms(*)
            real(c_double), value :: potential
            real(c_double), value :: gaussian_width
            real(c_double), value :: thomas_fermi_scale
            integer(c_int) :: c_model_add_electrode
        end function
        function c_model_fix_total_charge(model, charge) &
                bind(c,name="leyden_model_fix_total_charge")
            import
            type(c_ptr), value :: model
            real(c_double), value :: charge
            integer(c_int) :: c_model_fix_total_charge
        end function
        function c_model_free_total_charge(model) bind(c,name="leyden_model_free_total_charge")
            import
            type(c_ptr), value :: model
            integer(c_int) :: c_model_free_total_charge
        end function
        function c_model_fix_electrode_total(model, charge) &
                bind(c,name="leyden_model_fix_electrode_total")
            import
            type(c_ptr), value :: model
            real(c_double), value :: charge
            integer(c_int) :: c_model_fix_electrode_total
        end function
        function c_model_fix_electrode_charge(model, electrode, charge) &
                bind(c,name="leyden_model_fix_electrode_charge")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: electrode
            real(c_double), value :: charge
            integer(c_int) :: c_model_fix_electrode_charge
        end function
        function c_model_set_hardness(model, hardnesses) bind(c,name="leyden_model_set_hardness")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in), optional :: hardnesses(*)
            integer(c_int) :: c_model_set_hardness
        end function
        function c_model_set_gaussian_widths(model, widths) &
                bind(c,name="leyden_model_set_gaussian_widths")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in), optional :: widths(*)
            integer(c_int) :: c_model_set_gaussian_widths
        end function
        function c_model_set_thomas_fermi_scales(model, scales) &
                bind(c,name="leyden_model_set_thomas_fermi_scales")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in), optional :: scales(*)
            integer(c_int) :: c_model_set_thomas_fermi_scales
        end function
        function c_model_set_moving_electrodes(model, moving) &
                bind(c,name="leyden_model_set_moving_electrodes")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: moving
            integer(c_int) :: c_model_set_moving_electrodes
        end function
        function c_model_set_thermopotentiostat(model, temperature, time_constant, seed) &
                bind(c,name="leyden_model_set_thermopotentiostat")
            import
            type(c_ptr), value :: model
            real(c_double), value :: temperature
            real(c_double), value :: time_constant
            integer(c_int64_t), value :: seed
            integer(c_int) :: c_model_set_thermopotentiostat
        end function
        function c_model_set_boundary(model, boundary) bind(c,name="leyden_model_set_boundary")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: boundary
            integer(c_int) :: c_model_set_boundary
        end function
        function c_model_set_boundary_at_origin(model, enabled) &
                bind(c,name="leyden_model_set_boundary_at_origin")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: enabled
            integer(c_int) :: c_model_set_boundary_at_origin
        end function
        function c_model_set_slab_vacuum(model, vacuum) &
                bind(c,name="leyden_model_set_slab_vacuum")
            import
            type(c_ptr), value :: model
            real(c_double), value :: vacuum
            integer(c_int) :: c_model_set_slab_vacuum
        end function
        function c_model_add_virtual_site(model, site, num_parents, parents, weights) &
                bind(c,name="leyden_model_add_virtual_site")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: site
            integer(c_int), value :: num_parents
            integer(c_int), intent(in), optional :: parents(*)
            real(c_double), intent(in), optional :: weights(*)
            integer(c_int) :: c_model_add_virtual_site
        end function
        function c_model_add_out_of_plane_site(model, site, parents, weights) &
                bind(c,name="leyden_model_add_out_of_plane_site")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: site
            integer(c_int), intent(in), optional :: parents(*)
            real(c_double), intent(in), optional :: weights(*)
            integer(c_int) :: c_model_add_out_of_plane_site
        end function
        function c_model_add_local_site(model, site, num_parents, parents, origin_weights, &
                x_weights, y_weights, offset) bind(c,name="leyden_model_add_local_site")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: site
            integer(c_int), value :: num_parents
            integer(c_int), intent(in), optional :: parents(*)
            real(c_double), intent(in), optional :: origin_weights(*)
            real(c_double), intent(in), optional :: x_weights(*)
            real(c_double), intent(in), optional :: y_weights(*)
            real(c_double), intent(in), optional :: offset(*)
            integer(c_int) :: c_model_add_local_site
        end function
        function c_model_add_four_site_water(model, oxygen, first_hydrogen, second_hydrogen, &
                weight) bind(c,name="leyden_model_add_four_site_water")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: oxygen
            integer(c_int), value :: first_hydrogen
            integer(c_int), value :: second_hydrogen
            real(c_double), value :: weight
            integer(c_int) :: c_model_add_four_site_water
        end function
        function c_model_set_external_field(model, field) &
                bind(c,name="leyden_model_set_external_field")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in), optional :: field(*)
            integer(c_int) :: c_model_set_external_field
        end function
        function c_model_add_gyration_group(model, count, atoms, strength) &
                bind(c,name="leyden_model_add_gyration_group")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: count
            integer(c_int), intent(in), optional :: atoms(*)
            real(c_double), value :: strength
            integer(c_int) :: c_model_add_gyration_group
        end function
        function c_model_set_configuration(model, box, positions) &
                bind(c,name="leyden_model_set_configuration")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in), optional :: box(*)
            real(c_double), intent(in), optional :: positions(*)
            integer(c_int) :: c_model_set_configuration
        end function
        function c_model_set_origin(model, origin) bind(c,name="leyden_model_set_origin")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in), optional :: origin(*)
            integer(c_int) :: c_model_set_origin
        end function
        function c_model_replicate(model, counts, replica) bind(c,name="leyden_model_replicate")
            import
            type(c_ptr), value :: model
            integer(c_int), intent(in), optional :: counts(*)
            type(c_ptr), intent(inout) :: replica
            integer(c_int) :: c_model_replicate
        end function
        function c_model_num_atoms(model) bind(c,name="leyden_model_num_atoms")
            import
            type(c_ptr), value :: model
            integer(c_int) :: c_model_num_atoms
        end function
        function c_model_num_electrodes(model) bind(c,name="leyden_model_num_electrodes")
            import
            type(c_ptr), value :: model
            integer(c_int) :: c_model_num_electrodes
        end function
        function c_model_num_gyration_groups(model) &
                bind(c,name="leyden_model_num_gyration_groups")
            import
            type(c_ptr), value :: model
            integer(c_int) :: c_model_num_gyration_groups
        end function
        function c_model_is_periodic(model) bind(c,name="leyden_model_is_periodic")
            import
            type(c_ptr), value :: model
            integer(c_int) :: c_model_is_periodic
        end function
        function c_model_electrode_name(model, electrode) &
                bind(c,name="leyden_model_electrode_name")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: electrode
            type(c_ptr) :: c_model_electrode_name
        end function
        function c_model_electrode_atoms(model, electrode, count) &
                bind(c,name="leyden_model_electrode_atoms")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: electrode
            integer(c_int), intent(inout), optional :: count
            type(c_ptr) :: c_model_electrode_atoms
        end function
        function c_model_box(model) bind(c,name="leyden_model_box")
            import
            type(c_ptr), value :: model
            type(c_ptr) :: c_model_box
        end function
        function c_model_origin(model) bind(c,name="leyden_model_origin")
            import
            type(c_ptr), value :: model
            type(c_ptr) :: c_model_origin
        end function
        function c_model_positions(model) bind(c,name="leyden_model_positions")
            import
            type(c_ptr), value :: model
            type(c_ptr) :: c_model_positions
        end function
        function c_model_boundary(model) bind(c,name="leyden_model_boundary")
            import
            type(c_ptr), value :: model
            integer(c_int) :: c_model_boundary
        end function
        function c_model_boundary_is_ambiguous(model) &
                bind(c,name="leyden_model_boundary_is_ambiguous")
            import
            type(c_ptr), value :: model
            integer(c_int) :: c_model_boundary_is_ambiguous
        end function
        function c_model_boundary_is_stated(model) bind(c,name="leyden_model_boundary_is_stated")
            import
            type(c_ptr), value :: model
            integer(c_int) :: c_model_boundary_is_stated
        end function
        function c_model_electrode_charge_is_fixed(model, electrode) &
                bind(c,name="leyden_model_electrode_charge_is_fixed")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: electrode
            integer(c_int) :: c_model_electrode_charge_is_fixed
        end function
        function c_model_electrode_width(model, electrode) &
                bind(c,name="leyden_model_electrode_width")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: electrode
            real(c_double) :: c_model_electrode_width
        end function
        function c_model_gaussian_width(model, atom) bind(c,name="leyden_model_gaussian_width")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: atom
            real(c_double) :: c_model_gaussian_width
        end function
        function c_model_has_thermopotentiostat(model) &
                bind(c,name="leyden_model_has_thermopotentiostat")
            import
            type(c_ptr), value :: model
            integer(c_int) :: c_model_has_thermopotentiostat
        end function
        function c_model_thermopotentiostat_temperature(model) &
                bind(c,name="leyden_model_thermopotentiostat_temperature")
            import
            type(c_ptr), value :: model
            real(c_double) :: c_model_thermopotentiostat_temperature
        end function
        function c_model_species(model, atom) bind(c,name="leyden_model_species")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: atom
            type(c_ptr) :: c_model_species
        end function
        function c_model_file_id(model, atom) bind(c,name="leyden_model_file_id")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: atom
            integer(c_int64_t) :: c_model_file_id
        end function
        function c_model_file_type(model, atom) bind(c,name="leyden_model_file_type")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: atom
            integer(c_int) :: c_model_file_type
        end function
        function c_model_file_bonds(model) bind(c,name="leyden_model_file_bonds")
            import
            type(c_ptr), value :: model
            integer(c_int64_t) :: c_model_file_bonds
        end function
        function c_model_charges(model) bind(c,name="leyden_model_charges")
            import
            type(c_ptr), value :: model
            type(c_ptr) :: c_model_charges
        end function
        function c_model_scaled_pair(model, index, atoms, weights) &
                bind(c,name="leyden_model_scaled_pair")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: index
            integer(c_int), intent(inout), optional :: atoms(*)
            real(c_double), intent(inout), optional :: weights(*)
            integer(c_int) :: c_model_scaled_pair
        end function
        function c_model_pair_coefficients(model, first, second, sigma, epsilon) &
                bind(c,name="leyden_model_pair_coefficients")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: first
            integer(c_int), value :: second
            real(c_double), intent(inout), optional :: sigma
            real(c_double), intent(inout), optional :: epsilon
            integer(c_int) :: c_model_pair_coefficients
        end function
        function c_model_source(model, index) bind(c,name="leyden_model_source")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: index
            type(c_ptr) :: c_model_source
        end function
        function c_model_axes(model) bind(c,name="leyden_model_axes")
            import
            type(c_ptr), value :: model
            type(c_ptr) :: c_model_axes
        end function
        function c_model_warning(model, index) bind(c,name="leyden_model_warning")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: index
            type(c_ptr) :: c_model_warning
        end function
        function c_model_host_force(model, index) bind(c,name="leyden_model_host_force")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: index
            type(c_ptr) :: c_model_host_force
        end function
        function c_model_add_pair_expression(model, energy) &
                bind(c,name="leyden_model_add_pair_expression")
            import
            type(c_ptr), value :: model
            character(kind=c_char), intent(in) :: energy(*)
            integer(c_int) :: c_model_add_pair_expression
        end function
        function c_model_add_gyration_expression(model, energy, count, names, groups) &
                bind(c,name="leyden_model_add_gyration_expression")
            import
            type(c_ptr), value :: model
            character(kind=c_char), intent(in) :: energy(*)
            integer(c_int), value :: count
            type(c_ptr), intent(in) :: names(*)
            integer(c_int), intent(in), optional :: groups(*)
            integer(c_int) :: c_model_add_gyration_expression
        end function
        function c_model_set_parameter(model, name, value) &
                bind(c,name="leyden_model_set_parameter")
            import
            type(c_ptr), value :: model
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: value
            integer(c_int) :: c_model_set_parameter
        end function
        function c_model_set_atom_parameter(model, expression, name, values) &
                bind(c,name="leyden_model_set_atom_parameter")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: expression
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), intent(in), optional :: values(*)
            integer(c_int) :: c_model_set_atom_parameter
        end function
        function c_model_add_table(model, expression, name, first_size, second_size, values) &
                bind(c,name="leyden_model_add_table")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: expression
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int), value :: first_size
            integer(c_int), value :: second_size
            real(c_double), intent(in), optional :: values(*)
            integer(c_int) :: c_model_add_table
        end function
        function c_model_add_spline(model, expression, name, count, values, low, high, periodic) &
                bind(c,name="leyden_model_add_spline")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: expression
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int), value :: count
            real(c_double), intent(in), optional :: values(*)
            real(c_double), value :: low
            real(c_double), value :: high
            integer(c_int), value :: periodic
            integer(c_int) :: c_model_add_spline
        end function
        function c_model_set_expression_cutoff(model, expression, cutoff, switching_distance) &
                bind(c,name="leyden_model_set_expression_cutoff")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: expression
            real(c_double), value :: cutoff
            real(c_double), value :: switching_distance
            integer(c_int) :: c_model_set_expression_cutoff
        end function
        function c_model_set_expression_shift(model, expression, enabled) &
                bind(c,name="leyden_model_set_expression_shift")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: expression
            integer(c_int), value :: enabled
            integer(c_int) :: c_model_set_expression_shift
        end function
        function c_model_set_expression_correction(model, expression, enabled) &
                bind(c,name="leyden_model_set_expression_correction")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: expression
            integer(c_int), value :: enabled
            integer(c_int) :: c_model_set_expression_correction
        end function
        function c_model_set_expression_units(model, expression, length, energy) &
                bind(c,name="leyden_model_set_expression_units")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: expression
            real(c_double), value :: length
            real(c_double), value :: energy
            integer(c_int) :: c_model_set_expression_units
        end function
        function c_model_set_expression_force(model, expression, force) &
                bind(c,name="leyden_model_set_expression_force")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: expression
            type(c_ptr), intent(in) :: force(*)
            integer(c_int) :: c_model_set_expression_force
        end function
        function c_model_add_expression_weight(model, first, second, weight) &
                bind(c,name="leyden_model_add_expression_weight")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: first
            integer(c_int), value :: second
            real(c_double), value :: weight
            integer(c_int) :: c_model_add_expression_weight
        end function
        function c_model_num_expressions(model) bind(c,name="leyden_model_num_expressions")
            import
            type(c_ptr), value :: model
            integer(c_int) :: c_model_num_expressions
        end function
        function c_model_parameter_name(model, parameter) &
                bind(c,name="leyden_model_parameter_name")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: parameter
            type(c_ptr) :: c_model_parameter_name
        end function
        function c_model_parameter(model, parameter) bind(c,name="leyden_model_parameter")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: parameter
            real(c_double) :: c_model_parameter
        end function
        function c_trajectory_open(path, trajectory) bind(c,name="leyden_trajectory_open")
            import
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), intent(inout) :: trajectory
            integer(c_int) :: c_trajectory_open
        end function
        function c_trajectory_open_for_model(path, model, trajectory) &
                bind(c,name="leyden_trajectory_open_for_model")
            import
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), value :: model
            type(c_ptr), intent(inout) :: trajectory
            integer(c_int) :: c_trajectory_open_for_model
        end function
        function c_trajectory_num_atoms(trajectory) bind(c,name="leyden_trajectory_num_atoms")
            import
            type(c_ptr), value :: trajectory
            integer(c_int) :: c_trajectory_num_atoms
        end function
        function c_trajectory_read(trajectory, box, positions, found) &
                bind(c,name="leyden_trajectory_read")
            import
            type(c_ptr), value :: trajectory
            real(c_double), intent(inout), optional :: box(*)
            real(c_double), intent(inout), optional :: positions(*)
            integer(c_int), intent(inout), optional :: found
            integer(c_int) :: c_trajectory_read
        end function
        function c_trajectory_origin(trajectory) bind(c,name="leyden_trajectory_origin")
            import
            type(c_ptr), value :: trajectory
            type(c_ptr) :: c_trajectory_origin
        end function
        function c_trajectory_step(trajectory) bind(c,name="leyden_trajectory_step")
            import
            type(c_ptr), value :: trajectory
            integer(c_int64_t) :: c_trajectory_step
        end function
        function c_trajectory_charges(trajectory) bind(c,name="leyden_trajectory_charges")
            import
            type(c_ptr), value :: trajectory
            type(c_ptr) :: c_trajectory_charges
        end function
        function c_trajectory_axes(trajectory) bind(c,name="leyden_trajectory_axes")
            import
            type(c_ptr), value :: trajectory
            type(c_ptr) :: c_trajectory_axes
        end function
        function c_trajectory_warning(trajectory) bind(c,name="leyden_trajectory_warning")
            import
            type(c_ptr), value :: trajectory
            type(c_ptr) :: c_trajectory_warning
        end function
        subroutine c_trajectory_close(trajectory) bind(c,name="leyden_trajectory_close")
            import
            type(c_ptr), value :: trajectory
        end subroutine
        function c_options_create(options) bind(c,name="leyden_options_create")
            import
            type(c_ptr), intent(inout) :: options
            integer(c_int) :: c_options_create
        end function
        subroutine c_options_destroy(options) bind(c,name="leyden_options_destroy")
            import
            type(c_ptr), value :: options
        end subroutine
        function c_option_text(index, field) bind(c,name="leyden_option_text")
            import
            integer(c_int), value :: index
            integer(c_int), value :: field
            type(c_ptr) :: c_option_text
        end function
        function c_option_word(name, value) bind(c,name="leyden_option_word")
            import
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int), value :: value
            type(c_ptr) :: c_option_word
        end function
        function c_options_set(options, name, text) bind(c,name="leyden_options_set")
            import
            type(c_ptr), value :: options
            character(kind=c_char), intent(in) :: name(*)
            character(kind=c_char), intent(in) :: text(*)
            integer(c_int) :: c_options_set
        end function
        function c_options_set_number(options, name, value) &
                bind(c,name="leyden_options_set_number")
            import
            type(c_ptr), value :: options
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: value
            integer(c_int) :: c_options_set_number
        end function
        function c_options_get(options, name, value) bind(c,name="leyden_options_get")
            import
            type(c_ptr), value :: options
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), intent(inout), optional :: value
            integer(c_int) :: c_options_get
        end function
        function c_options_set_backend(options, backend) bind(c,name="leyden_options_set_backend")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: backend
            integer(c_int) :: c_options_set_backend
        end function
        function c_options_set_precision(options, precision) &
                bind(c,name="leyden_options_set_precision")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: precision
            integer(c_int) :: c_options_set_precision
        end function
        function c_options_set_solver(options, solver) bind(c,name="leyden_options_set_solver")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: solver
            integer(c_int) :: c_options_set_solver
        end function
        function c_options_set_threads(options, count) bind(c,name="leyden_options_set_threads")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: count
            integer(c_int) :: c_options_set_threads
        end function
        function c_options_set_gpu(options, gpu) bind(c,name="leyden_options_set_gpu")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: gpu
            integer(c_int) :: c_options_set_gpu
        end function
        function c_options_set_workers(options, count) bind(c,name="leyden_options_set_workers")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: count
            integer(c_int) :: c_options_set_workers
        end function
        function c_options_set_solver_rank(options, rank) &
                bind(c,name="leyden_options_set_solver_rank")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: rank
            integer(c_int) :: c_options_set_solver_rank
        end function
        function c_options_set_reciprocal_rank(options, rank) &
                bind(c,name="leyden_options_set_reciprocal_rank")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: rank
            integer(c_int) :: c_options_set_reciprocal_rank
        end function
        function c_options_set_sharing(options, sharing) bind(c,name="leyden_options_set_sharing")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: sharing
            integer(c_int) :: c_options_set_sharing
        end function
        function c_options_set_balancing(options, enabled) &
                bind(c,name="leyden_options_set_balancing")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: enabled
            integer(c_int) :: c_options_set_balancing
        end function
        function c_options_set_timeout(options, seconds) bind(c,name="leyden_options_set_timeout")
            import
            type(c_ptr), value :: options
            real(c_double), value :: seconds
            integer(c_int) :: c_options_set_timeout
        end function
        subroutine c_watch_destroy(watch) bind(c,name="leyden_watch_destroy")
            import
            type(c_ptr), value :: watch
        end subroutine
        function c_options_set_watch(options, watch) bind(c,name="leyden_options_set_watch")
            import
            type(c_ptr), value :: options
            type(c_ptr), value :: watch
            integer(c_int) :: c_options_set_watch
        end function
        function c_options_set_padding(options, padding) bind(c,name="leyden_options_set_padding")
            import
            type(c_ptr), value :: options
            real(c_double), value :: padding
            integer(c_int) :: c_options_set_padding
        end function
        function c_options_set_list_capacity(options, entries) &
                bind(c,name="leyden_options_set_list_capacity")
            import
            type(c_ptr), value :: options
            integer(c_int64_t), value :: entries
            integer(c_int) :: c_options_set_list_capacity
        end function
        function c_options_set_electrode_tolerance(options, distance) &
                bind(c,name="leyden_options_set_electrode_tolerance")
            import
            type(c_ptr), value :: options
            real(c_double), value :: distance
            integer(c_int) :: c_options_set_electrode_tolerance
        end function
        function c_options_set_convergence(options, tolerance, max_iterations) &
                bind(c,name="leyden_options_set_convergence")
            import
            type(c_ptr), value :: options
            real(c_double), value :: tolerance
            integer(c_int), value :: max_iterations
            integer(c_int) :: c_options_set_convergence
        end function
        function c_options_set_matrix_file(options, path) &
                bind(c,name="leyden_options_set_matrix_file")
            import
            type(c_ptr), value :: options
            character(kind=c_char), intent(in) :: path(*)
            integer(c_int) :: c_options_set_matrix_file
        end function
        function c_options_set_matrix_memory(options, bytes) &
                bind(c,name="leyden_options_set_matrix_memory")
            import
            type(c_ptr), value :: options
            integer(c_int64_t), value :: bytes
            integer(c_int) :: c_options_set_matrix_memory
        end function
        function c_options_set_warning_handler(options, handler, user_data) &
                bind(c,name="leyden_options_set_warning_handler")
            import
            type(c_ptr), value :: options
            type(c_funptr), value :: handler
            type(c_ptr), value :: user_data
            integer(c_int) :: c_options_set_warning_handler
        end function
        function c_options_set_progress_handler(options, handler, user_data) &
                bind(c,name="leyden_options_set_progress_handler")
            import
            type(c_ptr), value :: options
            type(c_funptr), value :: handler
            type(c_ptr), value :: user_data
            integer(c_int) :: c_options_set_progress_handler
        end function
        subroutine c_device_destroy(device) bind(c,name="leyden_device_destroy")
            import
            type(c_ptr), value :: device
        end subroutine
        function c_device_backend(device) bind(c,name="leyden_device_backend")
            import
            type(c_ptr), value :: device
            integer(c_int) :: c_device_backend
        end function
        function c_device_gpu(device) bind(c,name="leyden_device_gpu")
            import
            type(c_ptr), value :: device
            integer(c_int) :: c_device_gpu
        end function
        function c_device_name(device) bind(c,name="leyden_device_name")
            import
            type(c_ptr), value :: device
            type(c_ptr) :: c_device_name
        end function
        function c_device_fallback_reason(device) bind(c,name="leyden_device_fallback_reason")
            import
            type(c_ptr), value :: device
            type(c_ptr) :: c_device_fallback_reason
        end function
        function c_allocate(device, memory, bytes, pointer) bind(c,name="leyden_allocate")
            import
            type(c_ptr), value :: device
            integer(c_int), value :: memory
            integer(c_size_t), value :: bytes
            type(c_ptr), intent(inout) :: pointer
            integer(c_int) :: c_allocate
        end function
        subroutine c_free(device, memory, pointer) bind(c,name="leyden_free")
            import
            type(c_ptr), value :: device
            integer(c_int), value :: memory
            type(c_ptr), value :: pointer
        end subroutine
        function c_copy(device, target, source, bytes) bind(c,name="leyden_copy")
            import
            type(c_ptr), value :: device
            type(c_ptr), value :: target
            type(c_ptr), value :: source
            integer(c_size_t), value :: bytes
            integer(c_int) :: c_copy
        end function
        function c_sum_rows(device, memory, type, size, components, with_diagonal, pairs, sums) &
                bind(c,name="leyden_sum_rows")
            import
            type(c_ptr), value :: device
            integer(c_int), value :: memory
            integer(c_int), value :: type
            integer(c_int), value :: size
            integer(c_int), value :: components
            integer(c_int), value :: with_diagonal
            type(c_ptr), value :: pairs
            type(c_ptr), value :: sums
            integer(c_int) :: c_sum_rows
        end function
        function c_restriction_create(device, num_elements, element_size, components, &
                component_stride, node_length, offsets, restriction) &
                bind(c,name="leyden_restriction_create")
            import
            type(c_ptr), value :: device
            integer(c_int), value :: num_elements
            integer(c_int), value :: element_size
            integer(c_int), value :: components
            integer(c_int64_t), value :: component_stride
            integer(c_int64_t), value :: node_length
            integer(c_int64_t), intent(in), optional :: offsets(*)
            type(c_ptr), intent(inout) :: restriction
            integer(c_int) :: c_restriction_create
        end function
        function c_restriction_create_strided(device, num_elements, element_size, components, &
                node_length, strides, restriction) &
                bind(c,name="leyden_restriction_create_strided")
            import
            type(c_ptr), value :: device
            integer(c_int), value :: num_elements
            integer(c_int), value :: element_size
            integer(c_int), value :: components
            integer(c_int64_t), value :: node_length
            integer(c_int64_t), intent(in), optional :: strides(*)
            type(c_ptr), intent(inout) :: restriction
            integer(c_int) :: c_restriction_create_strided
        end function
        function c_restriction_apply(restriction, memory, type, nodes, elements) &
                bind(c,name="leyden_restriction_apply")
            import
            type(c_ptr), value :: restriction
            integer(c_int), value :: memory
            integer(c_int), value :: type
            type(c_ptr), value :: nodes
            type(c_ptr), value :: elements
            integer(c_int) :: c_restriction_apply
        end function
        function c_restriction_add_transpose(restriction, memory, type, elements, nodes) &
                bind(c,name="leyden_restriction_add_transpose")
            import
            type(c_ptr), value :: restriction
            integer(c_int), value :: memory
            integer(c_int), value :: type
            type(c_ptr), value :: elements
            type(c_ptr), value :: nodes
            integer(c_int) :: c_restriction_add_transpose
        end function
        subroutine c_restriction_destroy(restriction) bind(c,name="leyden_restriction_destroy")
            import
            type(c_ptr), value :: restriction
        end subroutine
        subroutine c_context_destroy(context) bind(c,name="leyden_context_destroy")
            import
            type(c_ptr), value :: context
        end subroutine
        function c_context_device(context) bind(c,name="leyden_context_device")
            import
            type(c_ptr), value :: context
            type(c_ptr) :: c_context_device
        end function
        function c_context_num_workers(context) bind(c,name="leyden_context_num_workers")
            import
            type(c_ptr), value :: context
            integer(c_int) :: c_context_num_workers
        end function
        function c_context_backend(context) bind(c,name="leyden_context_backend")
            import
            type(c_ptr), value :: context
            integer(c_int) :: c_context_backend
        end function
        function c_context_device_name(context) bind(c,name="leyden_context_device_name")
            import
            type(c_ptr), value :: context
            type(c_ptr) :: c_context_device_name
        end function
        function c_set_local_atoms(context, count, ids) bind(c,name="leyden_set_local_atoms")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: count
            integer(c_int), intent(in), optional :: ids(*)
            integer(c_int) :: c_set_local_atoms
        end function
        function c_set_images(context, images) bind(c,name="leyden_set_images")
            import
            type(c_ptr), value :: context
            integer(c_int), intent(in), optional :: images(*)
            integer(c_int) :: c_set_images
        end function
        function c_describe_array(context, array, type, memory, atom_stride, component_stride) &
                bind(c,name="leyden_describe_array")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: array
            integer(c_int), value :: type
            integer(c_int), value :: memory
            integer(c_int64_t), value :: atom_stride
            integer(c_int64_t), value :: component_stride
            integer(c_int) :: c_describe_array
        end function
        function c_set_array_unit(context, array, unit) bind(c,name="leyden_set_array_unit")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: array
            real(c_double), value :: unit
            integer(c_int) :: c_set_array_unit
        end function
        function c_set_force_mode(context, mode) bind(c,name="leyden_set_force_mode")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: mode
            integer(c_int) :: c_set_force_mode
        end function
        function c_bind_forces(context, forces) bind(c,name="leyden_bind_forces")
            import
            type(c_ptr), value :: context
            type(c_ptr), value :: forces
            integer(c_int) :: c_bind_forces
        end function
        function c_bind_corrections(context, corrections) bind(c,name="leyden_bind_corrections")
            import
            type(c_ptr), value :: context
            type(c_ptr), value :: corrections
            integer(c_int) :: c_bind_corrections
        end function
        function c_set_stream(context, stream) bind(c,name="leyden_set_stream")
            import
            type(c_ptr), value :: context
            type(c_ptr), value :: stream
            integer(c_int) :: c_set_stream
        end function
        function c_set_potential(context, electrode, potential) &
                bind(c,name="leyden_set_potential")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: electrode
            real(c_double), value :: potential
            integer(c_int) :: c_set_potential
        end function
        function c_set_electrode_charge(context, electrode, charge) &
                bind(c,name="leyden_set_electrode_charge")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: electrode
            real(c_double), value :: charge
            integer(c_int) :: c_set_electrode_charge
        end function
        function c_set_field(context, field) bind(c,name="leyden_set_field")
            import
            type(c_ptr), value :: context
            real(c_double), intent(in), optional :: field(*)
            integer(c_int) :: c_set_field
        end function
        function c_set_parameter(context, name, value) bind(c,name="leyden_set_parameter")
            import
            type(c_ptr), value :: context
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: value
            integer(c_int) :: c_set_parameter
        end function
        function c_get_parameter(context, name, value) bind(c,name="leyden_get_parameter")
            import
            type(c_ptr), value :: context
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), intent(inout), optional :: value
            integer(c_int) :: c_get_parameter
        end function
        function c_set_origin(context, origin) bind(c,name="leyden_set_origin")
            import
            type(c_ptr), value :: context
            real(c_double), intent(in), optional :: origin(*)
            integer(c_int) :: c_set_origin
        end function
        function c_advance(context, step, length) bind(c,name="leyden_advance")
            import
            type(c_ptr), value :: context
            integer(c_int64_t), value :: step
            real(c_double), value :: length
            integer(c_int) :: c_advance
        end function
        function c_write_checkpoint(context, path) bind(c,name="leyden_write_checkpoint")
            import
            type(c_ptr), value :: context
            character(kind=c_char), intent(in) :: path(*)
            integer(c_int) :: c_write_checkpoint
        end function
        function c_read_checkpoint(context, path) bind(c,name="leyden_read_checkpoint")
            import
            type(c_ptr), value :: context
            character(kind=c_char), intent(in) :: path(*)
            integer(c_int) :: c_read_checkpoint
        end function
        function c_set_charges(context, count, ids, charges) bind(c,name="leyden_set_charges")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: count
            integer(c_int), intent(in), optional :: ids(*)
            real(c_double), intent(in), optional :: charges(*)
            integer(c_int) :: c_set_charges
        end function
        function c_evaluate(context, box, positions, request) bind(c,name="leyden_evaluate")
            import
            type(c_ptr), value :: context
            real(c_double), intent(in), optional :: box(*)
            type(c_ptr), value :: positions
            integer(c_int), value :: request
            integer(c_int) :: c_evaluate
        end function
        function c_evaluate_begin(context, box, positions, request) &
                bind(c,name="leyden_evaluate_begin")
            import
            type(c_ptr), value :: context
            real(c_double), intent(in), optional :: box(*)
            type(c_ptr), value :: positions
            integer(c_int), value :: request
            integer(c_int) :: c_evaluate_begin
        end function
        function c_evaluate_end(context) bind(c,name="leyden_evaluate_end")
            import
            type(c_ptr), value :: context
            integer(c_int) :: c_evaluate_end
        end function
        function c_get_forces(context, forces) bind(c,name="leyden_get_forces")
            import
            type(c_ptr), value :: context
            type(c_ptr), value :: forces
            integer(c_int) :: c_get_forces
        end function
        function c_get_charges(context, charges) bind(c,name="leyden_get_charges")
            import
            type(c_ptr), value :: context
            type(c_ptr), value :: charges
            integer(c_int) :: c_get_charges
        end function
        function c_get_potentials(context, potentials) bind(c,name="leyden_get_potentials")
            import
            type(c_ptr), value :: context
            type(c_ptr), value :: potentials
            integer(c_int) :: c_get_potentials
        end function
        function c_get_charge_positions(context, positions) &
                bind(c,name="leyden_get_charge_positions")
            import
            type(c_ptr), value :: context
            real(c_double), intent(inout), optional :: positions(*)
            integer(c_int) :: c_get_charge_positions
        end function
        function c_get_atom_energies(context, energies) bind(c,name="leyden_get_atom_energies")
            import
            type(c_ptr), value :: context
            real(c_double), intent(inout), optional :: energies(*)
            integer(c_int) :: c_get_atom_energies
        end function
        function c_get_atom_virials(context, virials) bind(c,name="leyden_get_atom_virials")
            import
            type(c_ptr), value :: context
            real(c_double), intent(inout), optional :: virials(*)
            integer(c_int) :: c_get_atom_virials
        end function
        function c_term_name(term) bind(c,name="leyden_term_name")
            import
            integer(c_int), value :: term
            type(c_ptr) :: c_term_name
        end function
        function c_get_energy(context, term, energy) bind(c,name="leyden_get_energy")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: term
            real(c_double), intent(inout), optional :: energy
            integer(c_int) :: c_get_energy
        end function
        function c_get_virial(context, virial) bind(c,name="leyden_get_virial")
            import
            type(c_ptr), value :: context
            real(c_double), intent(inout), optional :: virial(*)
            integer(c_int) :: c_get_virial
        end function
        function c_get_electrode(context, electrode, charge, potential) &
                bind(c,name="leyden_get_electrode")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: electrode
            real(c_double), intent(inout), optional :: charge
            real(c_double), intent(inout), optional :: potential
            integer(c_int) :: c_get_electrode
        end function
        function c_get_capacitances(context, capacitances) bind(c,name="leyden_get_capacitances")
            import
            type(c_ptr), value :: context
            real(c_double), intent(inout), optional :: capacitances(*)
            integer(c_int) :: c_get_capacitances
        end function
        function c_get_field(context, field) bind(c,name="leyden_get_field")
            import
            type(c_ptr), value :: context
            real(c_double), intent(inout), optional :: field(*)
            integer(c_int) :: c_get_field
        end function
        function c_get_radius_of_gyration(context, group, radius) &
                bind(c,name="leyden_get_radius_of_gyration")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: group
            real(c_double), intent(inout), optional :: radius
            integer(c_int) :: c_get_radius_of_gyration
        end function
        subroutine c_disconnect() bind(c,name="leyden_disconnect")
            import
        end subroutine
        function c_service_size() bind(c,name="leyden_service_size")
            import
            integer(c_int) :: c_service_size
        end function
        function c_service_open(service) bind(c,name="leyden_service_open")
            import
            type(c_ptr), intent(inout) :: service
            integer(c_int) :: c_service_open
        end function
        function c_service_run(service, options) bind(c,name="leyden_service_run")
            import
            type(c_ptr), value :: service
            type(c_ptr), value :: options
            integer(c_int) :: c_service_run
        end function
        function c_get_statistic(context, statistic, value) bind(c,name="leyden_get_statistic")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: statistic
            integer(c_int64_t), intent(inout), optional :: value
            integer(c_int) :: c_get_statistic
        end function
        function c_get_setting(context, setting, value) bind(c,name="leyden_get_setting")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: setting
            real(c_double), intent(inout), optional :: value
            integer(c_int) :: c_get_setting
        end function
        function c_context_solver(context) bind(c,name="leyden_context_solver")
            import
            type(c_ptr), value :: context
            integer(c_int) :: c_context_solver
        end function
        function c_context_solver_reason(context) bind(c,name="leyden_context_solver_reason")
            import
            type(c_ptr), value :: context
            type(c_ptr) :: c_context_solver_reason
        end function
        function c_set_stage_timing(context, enabled) bind(c,name="leyden_set_stage_timing")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: enabled
            integer(c_int) :: c_set_stage_timing
        end function
        function c_stage_name(index) bind(c,name="leyden_stage_name")
            import
            integer(c_int), value :: index
            type(c_ptr) :: c_stage_name
        end function
        function c_get_stage_time(context, index, seconds) bind(c,name="leyden_get_stage_time")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: index
            real(c_double), intent(inout), optional :: seconds
            integer(c_int) :: c_get_stage_time
        end function
        function c_get_stage_bytes(context, index, bytes) bind(c,name="leyden_get_stage_bytes")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: index
            integer(c_int64_t), intent(inout), optional :: bytes
            integer(c_int) :: c_get_stage_bytes
        end function
        function c_count_pairs(context, computed, within_cutoff) bind(c,name="leyden_count_pairs")
            import
            type(c_ptr), value :: context
            integer(c_int64_t), intent(inout), optional :: computed
            integer(c_int64_t), intent(inout), optional :: within_cutoff
            integer(c_int) :: c_count_pairs
        end function
        function c_rehearse(context, num_ranks, rank) bind(c,name="leyden_rehearse")
            import
            type(c_ptr), value :: context
            integer(c_int), value :: num_ranks
            integer(c_int), value :: rank
            integer(c_int) :: c_rehearse
        end function
        function c_get_projection(context, latency, bandwidth, seconds) &
                bind(c,name="leyden_get_projection")
            import
            type(c_ptr), value :: context
            real(c_double), value :: latency
            real(c_double), value :: bandwidth
            real(c_double), intent(inout), optional :: seconds
            integer(c_int) :: c_get_projection
        end function
        function c_bridge_message() bind(c,name="leyden_bridge_message")
            import
            type(c_ptr) :: c_bridge_message
        end function
        function c_bridge_fail(status, message) bind(c,name="leyden_bridge_fail")
            import
            integer(c_int), value :: status
            character(kind=c_char), intent(in) :: message(*)
            integer(c_int) :: c_bridge_fail
        end function
        function c_bridge_open_ranks(comm, ranks, rank, size) &
                bind(c,name="leyden_bridge_open_ranks")
            import
            integer(c_int), value :: comm
            integer(c_int), intent(inout), optional :: ranks
            integer(c_int), intent(inout), optional :: rank
            integer(c_int), intent(inout), optional :: size
            integer(c_int) :: c_bridge_open_ranks
        end function
        subroutine c_bridge_close_ranks(ranks) bind(c,name="leyden_bridge_close_ranks")
            import
            integer(c_int), value :: ranks
        end subroutine
        function c_bridge_watch(ranks, options) bind(c,name="leyden_bridge_watch")
            import
            integer(c_int), value :: ranks
            type(c_ptr), value :: options
            integer(c_int) :: c_bridge_watch
        end function
        function c_bridge_agree(ranks, status) bind(c,name="leyden_bridge_agree")
            import
            integer(c_int), value :: ranks
            integer(c_int), value :: status
            integer(c_int) :: c_bridge_agree
        end function
        function c_bridge_broadcast(ranks, values, count) bind(c,name="leyden_bridge_broadcast")
            import
            integer(c_int), value :: ranks
            real(c_double), intent(inout), optional :: values(*)
            integer(c_int), value :: count
            integer(c_int) :: c_bridge_broadcast
        end function
        function c_bridge_context_create(model, options, comm, context) &
                bind(c,name="leyden_bridge_context_create")
            import
            type(c_ptr), value :: model
            type(c_ptr), value :: options
            integer(c_int), value :: comm
            type(c_ptr), intent(inout) :: context
            integer(c_int) :: c_bridge_context_create
        end function
        function c_bridge_join(hosts) bind(c,name="leyden_bridge_join")
            import
            integer(c_int), intent(inout), optional :: hosts
            integer(c_int) :: c_bridge_join
        end function
        function c_bridge_connect(hosts, timeout) bind(c,name="leyden_bridge_connect")
            import
            integer(c_int), value :: hosts
            real(c_double), value :: timeout
            integer(c_int) :: c_bridge_connect
        end function
        function c_bridge_lead(comm, is_leader) bind(c,name="leyden_bridge_lead")
            import
            integer(c_int), value :: comm
            integer(c_int), intent(inout), optional :: is_leader
            integer(c_int) :: c_bridge_lead
        end function
        function c_bridge_comm_self() bind(c,name="leyden_bridge_comm_self")
            import
            integer(c_int) :: c_bridge_comm_self
        end function
        function c_bridge_start_mpi(started, world, world_size) &
                bind(c,name="leyden_bridge_start_mpi")
            import
            integer(c_int), intent(inout), optional :: started
            integer(c_int), intent(inout), optional :: world
            integer(c_int), intent(inout), optional :: world_size
            integer(c_int) :: c_bridge_start_mpi
        end function
        subroutine c_bridge_stop_mpi() bind(c,name="leyden_bridge_stop_mpi")
            import
        end subroutine
        function c_bridge_mpi_is_running() bind(c,name="leyden_bridge_mpi_is_running")
            import
            integer(c_int) :: c_bridge_mpi_is_running
        end function
        function c_bridge_rank_is_lost() bind(c,name="leyden_bridge_rank_is_lost")
            import
            integer(c_int) :: c_bridge_rank_is_lost
        end function
    end interface
end module
