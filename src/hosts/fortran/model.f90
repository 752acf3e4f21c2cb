! A model: reading it, and asking about it.
module leyden_models
    use leyden_c_model
    use leyden_constants
    use leyden_status
    implicit none
    private
    public :: leyden_model_create, leyden_model_read, leyden_model_read_state
    public :: leyden_model_replicate, leyden_model_destroy, leyden_model_num_atoms
    public :: leyden_model_num_electrodes, leyden_model_num_gyration_groups, leyden_model_boundary
    public :: leyden_model_is_periodic, leyden_model_electrode_name, leyden_model_electrode_atoms
    public :: leyden_model_species, leyden_model_file_id, leyden_model_warning
    public :: leyden_model_host_force, leyden_model_get_configuration, leyden_model_source
    public :: leyden_model_boundary_is_ambiguous, leyden_model_boundary_is_stated, leyden_model_axes

    type, public :: leyden_model
        type(c_ptr) :: handle = c_null_ptr !< C's leyden_model *
    end type

contains

    integer function leyden_model_create(num_atoms, model) result(status)
        integer, intent(in) :: num_atoms
        type(leyden_model), intent(out) :: model
        status = from_library(c_model_create(num_atoms, model%handle))
    end function

    integer function leyden_model_read(path, model) result(status)
        character(*), intent(in) :: path
        type(leyden_model), intent(out) :: model
        status = from_library(c_model_read(to_c(path), model%handle))
    end function

    integer function leyden_model_read_state(model, path) result(status)
        type(leyden_model), intent(inout) :: model
        character(*), intent(in) :: path
        status = from_library(c_model_read_state(model%handle, to_c(path)))
    end function

    integer function leyden_model_replicate(model, counts, replica) result(status)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: counts(3)
        type(leyden_model), intent(out) :: replica
        status = from_library(c_model_replicate(model%handle, counts, replica%handle))
    end function

    subroutine leyden_model_destroy(model)
        type(leyden_model), intent(inout) :: model
        call c_model_destroy(model%handle)
        model%handle = c_null_ptr
    end subroutine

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

    function leyden_model_source(model, index) result(text)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: index
        character(:), allocatable :: text
        text = from_c(c_model_source(model%handle, index - 1))
    end function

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

    function leyden_model_is_periodic(model) result(answer)
        type(leyden_model), intent(in) :: model
        logical :: answer
        answer = c_model_is_periodic(model%handle) /= 0
    end function

    function leyden_model_electrode_name(model, electrode) result(text)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: electrode
        character(:), allocatable :: text
        text = from_c(c_model_electrode_name(model%handle, electrode - 1))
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

    function leyden_model_species(model, atom) result(text)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: atom
        character(:), allocatable :: text
        text = from_c(c_model_species(model%handle, atom - 1))
    end function

    function leyden_model_file_id(model, atom) result(id)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: atom
        integer(c_int64_t) :: id
        id = c_model_file_id(model%handle, atom - 1)
    end function

    !> By index from 1; empty past the last.
    function leyden_model_warning(model, index) result(text)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: index
        character(:), allocatable :: text
        text = from_c(c_model_warning(model%handle, index - 1))
    end function

    !> By index from 1; empty past the last.
    function leyden_model_host_force(model, index) result(text)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: index
        character(:), allocatable :: text
        text = from_c(c_model_host_force(model%handle, index - 1))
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
