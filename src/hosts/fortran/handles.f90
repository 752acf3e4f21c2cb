! The types of a model and a context, and the checks that depend on a context's state.
module leyden_handles
    use leyden_constants
    use leyden_interfaces
    use leyden_status
    implicit none
    private
    public :: agree, check_local_array

    type, public :: leyden_model
        type(c_ptr) :: handle = c_null_ptr !< C's leyden_model *
    end type

    !> Only `handle`, C's leyden_context *, is for hosts to read.
    type, public :: leyden_context
        type(c_ptr) :: handle = c_null_ptr
        integer(c_int) :: ranks = 0
        integer :: num_atoms = 0, num_local_atoms = 0, num_electrodes = 0, num_groups = 0
        logical :: is_described(LEYDEN_ARRAY_POSITIONS:LEYDEN_ARRAY_POTENTIALS) = .false.
        integer(c_int), pointer :: warning_unit => null()
    end type

contains

    ! Collective. Shares the outcome of a check, so that no rank goes on alone and waits.
    integer function agree(context, own) result(status)
        type(leyden_context), intent(in) :: context
        integer, intent(in) :: own
        if (c_associated(context%handle)) then
            status = c_bridge_agree(context%ranks, own)
        else
            status = refuse("the context has not been created, or has been destroyed")
        end if
    end function

    integer function check_local_array(context, array, name, actual) result(status)
        type(leyden_context), intent(in) :: context
        integer, intent(in) :: array, actual(:)
        character(*), intent(in) :: name
        integer :: expected(size(actual))
        expected = 3
        expected(size(actual)) = context%num_local_atoms
        status = check_shape(name, actual, expected, or_longer=.true.)
        if (context%is_described(array)) &
            status = refuse(name // " must be a c_ptr after leyden_describe_array")
    end function
end module
