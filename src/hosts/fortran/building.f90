! Building a model, or changing one that was read.
module leyden_building
    use leyden_c_model
    use leyden_constants
    use leyden_models
    use leyden_status
    implicit none
    private
    public :: leyden_model_configure, leyden_model_set_method, leyden_model_set_pme_parameters
    public :: leyden_model_set_charges, leyden_model_set_lennard_jones, leyden_model_set_pair_table
    public :: leyden_model_add_exclusion, leyden_model_add_exception, leyden_model_add_scaled_pair
    public :: leyden_model_add_virtual_site, leyden_model_add_four_site_water
    public :: leyden_model_add_out_of_plane_site, leyden_model_add_local_site
    public :: leyden_model_add_electrode, leyden_model_fix_electrode_charge
    public :: leyden_model_fix_total_charge, leyden_model_fix_electrode_total
    public :: leyden_model_free_total_charge, leyden_model_set_hardness, leyden_model_set_wall
    public :: leyden_model_set_thermopotentiostat, leyden_model_set_external_field
    public :: leyden_model_add_gyration_group, leyden_model_set_configuration

contains

    !> Each keyword is a function leyden_model_set_<keyword> of leyden.h.
    integer function leyden_model_configure(model, periodic, boundary, slab_vacuum, tolerance, &
            dielectric, mixing, lennard_jones_cutoff, lennard_jones_shift, switching_distance, &
            dispersion_correction, periodic_exceptions, moving_electrodes, boundary_at_origin) &
            result(status)
        type(leyden_model), intent(inout) :: model
        logical, intent(in), optional :: periodic, lennard_jones_shift, dispersion_correction, &
                periodic_exceptions, moving_electrodes, boundary_at_origin
        integer, intent(in), optional :: boundary, mixing
        real(c_double), intent(in), optional :: slab_vacuum, tolerance, dielectric, &
                lennard_jones_cutoff, switching_distance
        status = LEYDEN_SUCCESS
        if (status == 0 .and. present(periodic)) &
            status = from_library(c_model_set_periodic(model%handle, merge(1, 0, periodic)))
        if (status == 0 .and. present(boundary)) &
            status = from_library(c_model_set_boundary(model%handle, boundary))
        if (status == 0 .and. present(boundary_at_origin)) &
            status = from_library(c_model_set_boundary_at_origin(model%handle, &
                merge(1, 0, boundary_at_origin)))
        if (status == 0 .and. present(slab_vacuum)) &
            status = from_library(c_model_set_slab_vacuum(model%handle, slab_vacuum))
        if (status == 0 .and. present(tolerance)) &
            status = from_library(c_model_set_tolerance(model%handle, tolerance))
        if (status == 0 .and. present(dielectric)) &
            status = from_library(c_model_set_dielectric(model%handle, dielectric))
        if (status == 0 .and. present(mixing)) &
            status = from_library(c_model_set_mixing(model%handle, mixing))
        if (status == 0 .and. present(lennard_jones_cutoff)) &
            status = from_library(c_model_set_lennard_jones_cutoff(model%handle, &
                lennard_jones_cutoff))
        if (status == 0 .and. present(lennard_jones_shift)) &
            status = from_library(c_model_set_lennard_jones_shift(model%handle, &
                merge(1, 0, lennard_jones_shift)))
        if (status == 0 .and. present(switching_distance)) &
            status = from_library(c_model_set_switching_distance(model%handle, switching_distance))
        if (status == 0 .and. present(dispersion_correction)) &
            status = from_library(c_model_set_dispersion_correction(model%handle, &
                merge(1, 0, dispersion_correction)))
        if (status == 0 .and. present(periodic_exceptions)) &
            status = from_library(c_model_set_periodic_exceptions(model%handle, &
                merge(1, 0, periodic_exceptions)))
        if (status == 0 .and. present(moving_electrodes)) &
            status = from_library(c_model_set_moving_electrodes(model%handle, &
                merge(1, 0, moving_electrodes)))
    end function

    integer function leyden_model_set_method(model, method, cutoff) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: method
        real(c_double), intent(in) :: cutoff
        status = from_library(c_model_set_method(model%handle, method, cutoff))
    end function

    integer function leyden_model_set_pme_parameters(model, splitting, grid) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: splitting
        integer, intent(in) :: grid(3)
        status = from_library(c_model_set_pme_parameters(model%handle, splitting, grid))
    end function

    integer function leyden_model_set_charges(model, charges) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: charges(:)
        status = check_shape("charges", shape(charges), [leyden_model_num_atoms(model)])
        if (status == 0) status = from_library(c_model_set_charges(model%handle, charges))
    end function

    integer function leyden_model_set_lennard_jones(model, sigmas, epsilons) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: sigmas(:), epsilons(:)
        status = check_shape("sigmas", shape(sigmas), [leyden_model_num_atoms(model)])
        if (status == 0) &
            status = check_shape("epsilons", shape(epsilons), [leyden_model_num_atoms(model)])
        if (status == 0) &
            status = from_library(c_model_set_lennard_jones(model%handle, sigmas, epsilons))
    end function

    integer function leyden_model_set_pair_table(model, types, sigmas, epsilons) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: types(:)
        real(c_double), intent(in) :: sigmas(:, :), epsilons(:, :)
        integer :: n
        n = size(sigmas, 1)
        status = check_shape("types", shape(types), [leyden_model_num_atoms(model)])
        if (status == 0) status = check_numbers("type", types, n)
        if (status == 0) status = check_shape("sigmas", shape(sigmas), [n, n])
        if (status == 0) status = check_shape("epsilons", shape(epsilons), [n, n])
        if (status == 0) &
            status = from_library(c_model_set_pair_table(model%handle, n, types - 1, sigmas, &
                epsilons))
    end function

    integer function leyden_model_add_exclusion(model, first, second) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: first, second
        status = check_atoms(model, [first, second])
        if (status == 0) &
            status = from_library(c_model_add_exclusion(model%handle, first - 1, second - 1))
    end function

    integer function leyden_model_add_exception(model, first, second, parts, charge_product, &
            sigma, epsilon) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: first, second, parts
        real(c_double), intent(in) :: charge_product, sigma, epsilon
        status = check_atoms(model, [first, second])
        if (status == 0) &
            status = from_library(c_model_add_exception(model%handle, first - 1, second - 1, &
                parts, charge_product, sigma, epsilon))
    end function

    integer function leyden_model_add_scaled_pair(model, first, second, coulomb_weight, &
            lennard_jones_weight) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: first, second
        real(c_double), intent(in) :: coulomb_weight, lennard_jones_weight
        status = check_atoms(model, [first, second])
        if (status == 0) &
            status = from_library(c_model_add_scaled_pair(model%handle, first - 1, second - 1, &
                coulomb_weight, lennard_jones_weight))
    end function

    integer function leyden_model_add_virtual_site(model, site, parents, weights) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: site, parents(:)
        real(c_double), intent(in) :: weights(:)
        status = check_atoms(model, [site, parents])
        if (status == 0) status = check_shape("weights", shape(weights), shape(parents))
        if (status == 0) &
            status = from_library(c_model_add_virtual_site(model%handle, site - 1, size(parents), &
                parents - 1, weights))
    end function

    integer function leyden_model_add_out_of_plane_site(model, site, parents, weights) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: site, parents(3)
        real(c_double), intent(in) :: weights(3)
        status = check_atoms(model, [site, parents])
        if (status == 0) status = from_library( &
            c_model_add_out_of_plane_site(model%handle, site - 1, parents - 1, weights))
    end function

    !> The columns of weights are for the origin, x and y.
    integer function leyden_model_add_local_site(model, site, parents, weights, offset) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: site, parents(:)
        real(c_double), intent(in) :: weights(:, :), offset(3)
        status = check_atoms(model, [site, parents])
        if (status == 0) status = check_shape("weights", shape(weights), [size(parents), 3])
        if (status == 0) status = from_library(c_model_add_local_site(model%handle, site - 1, &
            size(parents), parents - 1, weights(:, 1), weights(:, 2), weights(:, 3), offset))
    end function

    integer function leyden_model_add_four_site_water(model, oxygen, first_hydrogen, &
            second_hydrogen, weight) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: oxygen, first_hydrogen, second_hydrogen
        real(c_double), intent(in) :: weight
        status = check_atoms(model, [oxygen, first_hydrogen, second_hydrogen])
        if (status == 0) &
            status = from_library(c_model_add_four_site_water(model%handle, oxygen - 1, &
                first_hydrogen - 1, second_hydrogen - 1, weight))
    end function

    integer function leyden_model_set_wall(model, atoms) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: atoms(:)
        status = check_atoms(model, atoms)
        if (status == 0) &
            status = from_library(c_model_set_wall(model%handle, size(atoms), atoms - 1))
    end function

    integer function leyden_model_add_electrode(model, name, atoms, potential, gaussian_width, &
            thomas_fermi_scale) result(status)
        type(leyden_model), intent(inout) :: model
        character(*), intent(in) :: name
        integer, intent(in) :: atoms(:)
        real(c_double), intent(in) :: potential, gaussian_width
        real(c_double), intent(in), optional :: thomas_fermi_scale
        real(c_double) :: scale
        scale = 0
        if (present(thomas_fermi_scale)) scale = thomas_fermi_scale
        status = check_atoms(model, atoms)
        if (status == 0) &
            status = from_library(c_model_add_electrode(model%handle, to_c(name), size(atoms), &
                atoms - 1, potential, gaussian_width, scale))
    end function

    integer function leyden_model_fix_electrode_charge(model, electrode, charge) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: electrode
        real(c_double), intent(in) :: charge
        status = check_numbers("electrode", [electrode], leyden_model_num_electrodes(model))
        if (status == 0) &
            status = from_library(c_model_fix_electrode_charge(model%handle, electrode - 1, charge))
    end function

    integer function leyden_model_fix_total_charge(model, charge) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: charge
        status = from_library(c_model_fix_total_charge(model%handle, charge))
    end function

    integer function leyden_model_fix_electrode_total(model, charge) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: charge
        status = from_library(c_model_fix_electrode_total(model%handle, charge))
    end function

    integer function leyden_model_free_total_charge(model) result(status)
        type(leyden_model), intent(inout) :: model
        status = from_library(c_model_free_total_charge(model%handle))
    end function

    integer function leyden_model_set_hardness(model, hardnesses) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: hardnesses(:)
        status = check_shape("hardnesses", shape(hardnesses), [leyden_model_num_atoms(model)])
        if (status == 0) status = from_library(c_model_set_hardness(model%handle, hardnesses))
    end function

    integer function leyden_model_set_thermopotentiostat(model, temperature, time_constant, seed) &
            result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: temperature, time_constant
        integer(c_int64_t), intent(in) :: seed
        status = from_library(c_model_set_thermopotentiostat(model%handle, temperature, &
                time_constant, seed))
    end function

    integer function leyden_model_set_external_field(model, field) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in) :: field(3)
        status = from_library(c_model_set_external_field(model%handle, field))
    end function

    integer function leyden_model_add_gyration_group(model, atoms, strength) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: atoms(:)
        real(c_double), intent(in) :: strength
        status = check_atoms(model, atoms)
        if (status == 0) &
            status = from_library(c_model_add_gyration_group(model%handle, size(atoms), atoms - 1, &
                strength))
    end function

    integer function leyden_model_set_configuration(model, box, positions, origin) result(status)
        type(leyden_model), intent(inout) :: model
        real(c_double), intent(in), optional :: box(3, 3), positions(:, :), origin(3)
        status = LEYDEN_SUCCESS
        if (present(positions)) &
            status = check_shape("positions", shape(positions), [3, leyden_model_num_atoms(model)])
        if (status == 0) &
            status = from_library(c_model_set_configuration(model%handle, box, positions))
        if (status == 0 .and. present(origin)) &
            status = from_library(c_model_set_origin(model%handle, origin))
    end function

    integer function check_atoms(model, atoms) result(status)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: atoms(:)
        status = check_numbers("atom", atoms, leyden_model_num_atoms(model))
    end function
end module
