! Destroying a model, and copying arrays out of it.
module leyden_models
    use leyden_constants
    use leyden_handles
    use leyden_interfaces
    use leyden_status
    use leyden_wrappers
    implicit none
    private
    public :: leyden_model_destroy, leyden_model_electrode_atoms, leyden_model_get_configuration
    public :: leyden_model_axes

contains

    subroutine leyden_model_destroy(model)
        type(leyden_model), intent(inout) :: model
        call c_model_destroy(model%handle)
        model%handle = c_null_ptr
    end subroutine

    !> matmul(axes, force) is a force in the structure file's coordinates. The identity, unless the
    !> structure was turned.
    function leyden_model_axes(model) result(axes)
        type(leyden_model), intent(in) :: model
        real(c_double) :: axes(3, 3)
        real(c_double), pointer :: turned(:, :)
        axes = reshape([1, 0, 0, 0, 1, 0, 0, 0, 1], [3, 3])
        if (.not. c_associated(c_model_axes(model%handle))) return
        call c_f_pointer(c_model_axes(model%handle), turned, [3, 3])
        axes = turned
    end function

    function leyden_model_electrode_atoms(model, electrode) result(atoms)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: electrode
        integer, allocatable, dimension(:) :: atoms
        integer(c_int), pointer :: ids(:)
        integer(c_int) :: count
        type(c_ptr) :: found
        found = c_model_electrode_atoms(model%handle, electrode - 1, count)
        atoms = [integer ::]
        if (.not. c_associated(found)) return
        call c_f_pointer(found, ids, [count])
        atoms = ids + 1
    end function

    !> Copies the starting configuration. It is an error to ask for what the model does not have.
    integer function leyden_model_get_configuration(model, box, positions, origin) result(status)
        type(leyden_model), intent(in) :: model
        real(c_double), intent(out), optional :: box(3, 3), origin(3)
        real(c_double), allocatable, intent(out), optional :: positions(:, :)
        real(c_double), pointer :: values(:, :)
        status = LEYDEN_SUCCESS
        if (present(box)) then
            if (found(c_model_box(model%handle), 3, "box")) box = values
        end if
        if (present(positions)) then
            if (found(c_model_positions(model%handle), leyden_model_num_atoms(model), &
                    "positions")) positions = values
        end if
        if (present(origin)) then
            if (found(c_model_origin(model%handle), 1, "origin")) origin = values(:, 1)
        end if
    contains
        logical function found(pointer, columns, name)
            type(c_ptr), intent(in) :: pointer
            integer, intent(in) :: columns
            character(*), intent(in) :: name
            found = c_associated(pointer)
            if (found) call c_f_pointer(pointer, values, [3, columns])
            if (.not. found) status = refuse("the model has no " // name)
        end function
    end function
end module
