! Interfaces to a model's functions in leyden.h. A test compares them with C's.
module leyden_c_model
    use, intrinsic :: iso_c_binding
    implicit none

    interface
        integer(c_int) function c_model_create(num_atoms, model) bind(c, name="leyden_model_create")
            import
            integer(c_int), value :: num_atoms
            type(c_ptr), intent(out) :: model
        end function
        integer(c_int) function c_model_read(path, model) bind(c, name="leyden_model_read")
            import
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), intent(out) :: model
        end function
        integer(c_int) function c_model_read_state(model, path) &
                bind(c, name="leyden_model_read_state")
            import
            type(c_ptr), value :: model
            character(kind=c_char), intent(in) :: path(*)
        end function
        subroutine c_model_destroy(model) bind(c, name="leyden_model_destroy")
            import
            type(c_ptr), value :: model
        end subroutine
        integer(c_int) function c_model_set_method(model, method, cutoff) &
                bind(c, name="leyden_model_set_method")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: method
            real(c_double), value :: cutoff
        end function
        integer(c_int) function c_model_set_periodic(model, periodic) &
                bind(c, name="leyden_model_set_periodic")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: periodic
        end function
        integer(c_int) function c_model_set_charges(model, charges) &
                bind(c, name="leyden_model_set_charges")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in) :: charges(*)
        end function
        integer(c_int) function c_model_set_lennard_jones(model, sigmas, epsilons) &
                bind(c, name="leyden_model_set_lennard_jones")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in) :: sigmas(*), epsilons(*)
        end function
        integer(c_int) function c_model_set_mixing(model, mixing) &
                bind(c, name="leyden_model_set_mixing")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: mixing
        end function
        integer(c_int) function c_model_set_pair_table(model, num_types, types, sigmas, epsilons) &
                bind(c, name="leyden_model_set_pair_table")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: num_types
            integer(c_int), intent(in) :: types(*)
            real(c_double), intent(in) :: sigmas(*), epsilons(*)
        end function
        integer(c_int) function c_model_set_lennard_jones_shift(model, enabled) &
                bind(c, name="leyden_model_set_lennard_jones_shift")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: enabled
        end function
        integer(c_int) function c_model_set_lennard_jones_cutoff(model, cutoff) &
                bind(c, name="leyden_model_set_lennard_jones_cutoff")
            import
            type(c_ptr), value :: model
            real(c_double), value :: cutoff
        end function
        integer(c_int) function c_model_set_switching_distance(model, distance) &
                bind(c, name="leyden_model_set_switching_distance")
            import
            type(c_ptr), value :: model
            real(c_double), value :: distance
        end function
        integer(c_int) function c_model_set_dispersion_correction(model, enabled) &
                bind(c, name="leyden_model_set_dispersion_correction")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: enabled
        end function
        integer(c_int) function c_model_set_dielectric(model, dielectric) &
                bind(c, name="leyden_model_set_dielectric")
            import
            type(c_ptr), value :: model
            real(c_double), value :: dielectric
        end function
        integer(c_int) function c_model_set_tolerance(model, tolerance) &
                bind(c, name="leyden_model_set_tolerance")
            import
            type(c_ptr), value :: model
            real(c_double), value :: tolerance
        end function
        integer(c_int) function c_model_set_pme_parameters(model, splitting, grid) &
                bind(c, name="leyden_model_set_pme_parameters")
            import
            type(c_ptr), value :: model
            real(c_double), value :: splitting
            integer(c_int), intent(in) :: grid(*)
        end function
        integer(c_int) function c_model_add_exclusion(model, first, second) &
                bind(c, name="leyden_model_add_exclusion")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: first, second
        end function
        integer(c_int) function c_model_add_exception(model, first, second, parts, charge_product, &
                sigma, epsilon) bind(c, name="leyden_model_add_exception")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: first, second, parts
            real(c_double), value :: charge_product, sigma, epsilon
        end function
        integer(c_int) function c_model_add_scaled_pair(model, first, second, coulomb_weight, &
                lennard_jones_weight) bind(c, name="leyden_model_add_scaled_pair")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: first, second
            real(c_double), value :: coulomb_weight, lennard_jones_weight
        end function
        integer(c_int) function c_model_set_periodic_exceptions(model, periodic) &
                bind(c, name="leyden_model_set_periodic_exceptions")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: periodic
        end function
        integer(c_int) function c_model_set_wall(model, count, atoms) &
                bind(c, name="leyden_model_set_wall")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: count
            integer(c_int), intent(in) :: atoms(*)
        end function
        integer(c_int) function c_model_add_electrode(model, name, count, atoms, potential, &
                gaussian_width, thomas_fermi_scale) bind(c, name="leyden_model_add_electrode")
            import
            type(c_ptr), value :: model
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int), value :: count
            integer(c_int), intent(in) :: atoms(*)
            real(c_double), value :: potential, gaussian_width, thomas_fermi_scale
        end function
        integer(c_int) function c_model_fix_total_charge(model, charge) &
                bind(c, name="leyden_model_fix_total_charge")
            import
            type(c_ptr), value :: model
            real(c_double), value :: charge
        end function
        integer(c_int) function c_model_free_total_charge(model) &
                bind(c, name="leyden_model_free_total_charge")
            import
            type(c_ptr), value :: model
        end function
        integer(c_int) function c_model_fix_electrode_total(model, charge) &
                bind(c, name="leyden_model_fix_electrode_total")
            import
            type(c_ptr), value :: model
            real(c_double), value :: charge
        end function
        integer(c_int) function c_model_fix_electrode_charge(model, electrode, charge) &
                bind(c, name="leyden_model_fix_electrode_charge")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: electrode
            real(c_double), value :: charge
        end function
        integer(c_int) function c_model_set_hardness(model, hardnesses) &
                bind(c, name="leyden_model_set_hardness")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in) :: hardnesses(*)
        end function
        integer(c_int) function c_model_set_moving_electrodes(model, moving) &
                bind(c, name="leyden_model_set_moving_electrodes")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: moving
        end function
        integer(c_int) function c_model_set_thermopotentiostat(model, temperature, time_constant, &
                seed) bind(c, name="leyden_model_set_thermopotentiostat")
            import
            type(c_ptr), value :: model
            real(c_double), value :: temperature, time_constant
            integer(c_int64_t), value :: seed
        end function
        integer(c_int) function c_model_set_boundary(model, boundary) &
                bind(c, name="leyden_model_set_boundary")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: boundary
        end function
        integer(c_int) function c_model_set_boundary_at_origin(model, enabled) &
                bind(c, name="leyden_model_set_boundary_at_origin")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: enabled
        end function
        integer(c_int) function c_model_set_slab_vacuum(model, vacuum) &
                bind(c, name="leyden_model_set_slab_vacuum")
            import
            type(c_ptr), value :: model
            real(c_double), value :: vacuum
        end function
        integer(c_int) function c_model_add_virtual_site(model, site, num_parents, parents, &
                weights) bind(c, name="leyden_model_add_virtual_site")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: site, num_parents
            integer(c_int), intent(in) :: parents(*)
            real(c_double), intent(in) :: weights(*)
        end function
        integer(c_int) function c_model_add_out_of_plane_site(model, site, parents, weights) &
                bind(c, name="leyden_model_add_out_of_plane_site")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: site
            integer(c_int), intent(in) :: parents(*)
            real(c_double), intent(in) :: weights(*)
        end function
        integer(c_int) function c_model_add_local_site(model, site, num_parents, parents, &
                origin_weights, x_weights, y_weights, offset) &
                bind(c, name="leyden_model_add_local_site")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: site, num_parents
            integer(c_int), intent(in) :: parents(*)
            real(c_double), intent(in) :: origin_weights(*), x_weights(*), y_weights(*), offset(*)
        end function
        integer(c_int) function c_model_add_four_site_water(model, oxygen, first_hydrogen, &
                second_hydrogen, weight) bind(c, name="leyden_model_add_four_site_water")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: oxygen, first_hydrogen, second_hydrogen
            real(c_double), value :: weight
        end function
        integer(c_int) function c_model_set_external_field(model, field) &
                bind(c, name="leyden_model_set_external_field")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in) :: field(*)
        end function
        integer(c_int) function c_model_add_gyration_group(model, count, atoms, strength) &
                bind(c, name="leyden_model_add_gyration_group")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: count
            integer(c_int), intent(in) :: atoms(*)
            real(c_double), value :: strength
        end function
        integer(c_int) function c_model_set_configuration(model, box, positions) &
                bind(c, name="leyden_model_set_configuration")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in), optional :: box(*), positions(*)
        end function
        integer(c_int) function c_model_set_origin(model, origin) &
                bind(c, name="leyden_model_set_origin")
            import
            type(c_ptr), value :: model
            real(c_double), intent(in) :: origin(*)
        end function
        integer(c_int) function c_model_replicate(model, counts, replica) &
                bind(c, name="leyden_model_replicate")
            import
            type(c_ptr), value :: model
            integer(c_int), intent(in) :: counts(*)
            type(c_ptr), intent(out) :: replica
        end function
        integer(c_int) function c_model_num_atoms(model) bind(c, name="leyden_model_num_atoms")
            import
            type(c_ptr), value :: model
        end function
        integer(c_int) function c_model_num_electrodes(model) &
                bind(c, name="leyden_model_num_electrodes")
            import
            type(c_ptr), value :: model
        end function
        integer(c_int) function c_model_num_gyration_groups(model) &
                bind(c, name="leyden_model_num_gyration_groups")
            import
            type(c_ptr), value :: model
        end function
        integer(c_int) function c_model_is_periodic(model) bind(c, name="leyden_model_is_periodic")
            import
            type(c_ptr), value :: model
        end function
        type(c_ptr) function c_model_electrode_name(model, electrode) &
                bind(c, name="leyden_model_electrode_name")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: electrode
        end function
        type(c_ptr) function c_model_electrode_atoms(model, electrode, count) &
                bind(c, name="leyden_model_electrode_atoms")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: electrode
            integer(c_int), intent(out) :: count
        end function
        type(c_ptr) function c_model_box(model) bind(c, name="leyden_model_box")
            import
            type(c_ptr), value :: model
        end function
        type(c_ptr) function c_model_origin(model) bind(c, name="leyden_model_origin")
            import
            type(c_ptr), value :: model
        end function
        type(c_ptr) function c_model_positions(model) bind(c, name="leyden_model_positions")
            import
            type(c_ptr), value :: model
        end function
        integer(c_int) function c_model_boundary(model) bind(c, name="leyden_model_boundary")
            import
            type(c_ptr), value :: model
        end function
        integer(c_int) function c_model_boundary_is_ambiguous(model) &
                bind(c, name="leyden_model_boundary_is_ambiguous")
            import
            type(c_ptr), value :: model
        end function
        integer(c_int) function c_model_boundary_is_stated(model) &
                bind(c, name="leyden_model_boundary_is_stated")
            import
            type(c_ptr), value :: model
        end function
        type(c_ptr) function c_model_source(model, index) bind(c, name="leyden_model_source")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: index
        end function
        type(c_ptr) function c_model_axes(model) bind(c, name="leyden_model_axes")
            import
            type(c_ptr), value :: model
        end function
        type(c_ptr) function c_model_species(model, atom) bind(c, name="leyden_model_species")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: atom
        end function
        integer(c_int64_t) function c_model_file_id(model, atom) &
                bind(c, name="leyden_model_file_id")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: atom
        end function
        type(c_ptr) function c_model_warning(model, index) bind(c, name="leyden_model_warning")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: index
        end function
        type(c_ptr) function c_model_host_force(model, index) &
                bind(c, name="leyden_model_host_force")
            import
            type(c_ptr), value :: model
            integer(c_int), value :: index
        end function
    end interface
end module
