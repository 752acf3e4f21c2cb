! The results of the latest evaluation that come as arrays, or may be left out.
module leyden_results
    use leyden_constants
    use leyden_handles
    use leyden_interfaces
    use leyden_status
    implicit none
    private
    public :: leyden_get_forces, leyden_get_charges, leyden_get_potentials
    public :: leyden_get_charge_positions, leyden_get_electrode, leyden_get_capacitances
    public :: leyden_get_atom_energies, leyden_get_atom_virials

    interface leyden_get_forces
        module procedure get_forces_array, get_forces_address
    end interface

    interface leyden_get_charges
        module procedure get_charges_array, get_charges_address
    end interface

    interface leyden_get_potentials
        module procedure get_potentials_array, get_potentials_address
    end interface

contains

    integer function get_forces_array(context, forces) result(status)
        type(leyden_context), intent(in) :: context
        real(c_double), intent(inout), contiguous, target :: forces(:, :)
        type(c_ptr) :: address
        address = c_null_ptr
        if (size(forces) > 0) address = c_loc(forces)
        status = check_local_array(context, LEYDEN_ARRAY_FORCES, "forces", shape(forces))
        if (status == 0) status = get_forces_address(context, address)
    end function

    integer function get_forces_address(context, forces) result(status)
        type(leyden_context), intent(in) :: context
        type(c_ptr), intent(in) :: forces
        status = from_library(c_get_forces(context%handle, forces))
    end function

    integer function get_charges_array(context, charges) result(status)
        type(leyden_context), intent(in) :: context
        real(c_double), intent(inout), contiguous, target :: charges(:)
        type(c_ptr) :: address
        address = c_null_ptr
        if (size(charges) > 0) address = c_loc(charges)
        status = check_local_array(context, LEYDEN_ARRAY_CHARGES, "charges", shape(charges))
        if (status == 0) status = get_charges_address(context, address)
    end function

    integer function get_charges_address(context, charges) result(status)
        type(leyden_context), intent(in) :: context
        type(c_ptr), intent(in) :: charges
        status = from_library(c_get_charges(context%handle, charges))
    end function

    integer function get_potentials_array(context, potentials) result(status)
        type(leyden_context), intent(in) :: context
        real(c_double), intent(inout), contiguous, target :: potentials(:)
        type(c_ptr) :: address
        address = c_null_ptr
        if (size(potentials) > 0) address = c_loc(potentials)
        status = check_local_array(context, LEYDEN_ARRAY_POTENTIALS, "potentials", &
                shape(potentials))
        if (status == 0) status = get_potentials_address(context, address)
    end function

    integer function get_potentials_address(context, potentials) result(status)
        type(leyden_context), intent(in) :: context
        type(c_ptr), intent(in) :: potentials
        status = from_library(c_get_potentials(context%handle, potentials))
    end function

    integer function leyden_get_charge_positions(context, positions) result(status)
        type(leyden_context), intent(in) :: context
        real(c_double), intent(inout) :: positions(:, :)
        status = check_shape("positions", shape(positions), [3, context%num_local_atoms], &
                or_longer=.true.)
        if (status == 0) status = from_library(c_get_charge_positions(context%handle, positions))
    end function

    integer function leyden_get_atom_energies(context, energies) result(status)
        type(leyden_context), intent(in) :: context
        real(c_double), intent(inout) :: energies(:)
        status = check_shape("energies", shape(energies), [context%num_local_atoms], &
                or_longer=.true.)
        if (status == 0) status = from_library(c_get_atom_energies(context%handle, energies))
    end function

    integer function leyden_get_atom_virials(context, virials) result(status)
        type(leyden_context), intent(in) :: context
        real(c_double), intent(inout) :: virials(:, :)
        status = check_shape("virials", shape(virials), [6, context%num_local_atoms], &
                or_longer=.true.)
        if (status == 0) status = from_library(c_get_atom_virials(context%handle, virials))
    end function

    integer function leyden_get_electrode(context, electrode, charge, potential) result(status)
        type(leyden_context), intent(in) :: context
        integer, intent(in) :: electrode
        real(c_double), intent(out), optional :: charge, potential
        status = check_numbers("electrode", [electrode], context%num_electrodes)
        if (status == 0) &
            status = from_library(c_get_electrode(context%handle, electrode - 1, charge, potential))
    end function

    !> Collective. Entry (i, j) is the derivative of electrode i's charge by electrode j's
    !> potential.
    integer function leyden_get_capacitances(context, capacitances) result(status)
        type(leyden_context), intent(in) :: context
        real(c_double), intent(out) :: capacitances(:, :)
        integer :: n
        n = context%num_electrodes
        status = agree(context, check_shape("capacitances", shape(capacitances), [n, n]))
        if (status == 0) status = from_library(c_get_capacitances(context%handle, capacitances))
        if (status == 0) capacitances = transpose(capacitances)
    end function
end module
