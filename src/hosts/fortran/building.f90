! The calls that build a model and take other arguments than in C.
module leyden_building
    use leyden_constants
    use leyden_handles
    use leyden_interfaces
    use leyden_status
    use leyden_wrappers
    implicit none
    private
    public :: leyden_model_configure, leyden_model_set_pair_table, leyden_model_add_local_site
    public :: leyden_model_add_electrode, leyden_model_set_configuration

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

    !> The columns of weights are for the origin, x and y.
    integer function leyden_model_add_local_site(model, site, parents, weights, offset) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: site, parents(:)
        real(c_double), intent(in) :: weights(:, :), offset(3)
        status = check_numbers("atom", [site, parents], leyden_model_num_atoms(model))
        if (status == 0) status = check_shape("weights", shape(weights), [size(parents), 3])
        if (status == 0) status = from_library(c_model_add_local_site(model%handle, site - 1, &
            size(parents), parents - 1, weights(:, 1), weights(:, 2), weights(:, 3), offset))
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
        status = check_numbers("atom", atoms, leyden_model_num_atoms(model))
        if (status == 0) &
            status = from_library(c_model_add_electrode(model%handle, to_c(name), size(atoms), &
                atoms - 1, potential, gaussian_width, scale))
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
end module
