! The calls on a model's expressions that take tables or several strings.
module leyden_expressions
    use leyden_handles
    use leyden_interfaces
    use leyden_status
    use leyden_wrappers
    implicit none
    private
    public :: leyden_model_add_gyration_expression, leyden_model_add_table
    public :: leyden_model_set_expression_force

    !> An expression's indices count from 0: name(i, j) is values(i + 1, j + 1).
    interface leyden_model_add_table
        module procedure add_vector, add_matrix
    end interface

contains

    integer function leyden_model_add_gyration_expression(model, energy, names, groups) &
            result(status)
        type(leyden_model), intent(inout) :: model
        character(*), intent(in) :: energy, names(:)
        integer, intent(in) :: groups(:)
        character(len(names) + 1, c_char), target :: copies(size(names))
        type(c_ptr) :: pointers(size(names))
        call point_to_copies(names, copies, pointers)
        status = check_shape("groups", shape(groups), shape(names))
        if (status == 0) &
            status = check_numbers("group", groups, leyden_model_num_gyration_groups(model))
        if (status == 0) &
            status = from_library(c_model_add_gyration_expression(model%handle, to_c(energy), &
                size(names), pointers, groups - 1))
    end function

    integer function add_vector(model, expression, name, values) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: expression
        character(*), intent(in) :: name
        real(c_double), intent(in) :: values(:)
        status = check_numbers("expression", [expression], leyden_model_num_expressions(model))
        if (status == 0) &
            status = from_library(c_model_add_table(model%handle, expression - 1, to_c(name), &
                size(values), 0, values))
    end function

    integer function add_matrix(model, expression, name, values) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: expression
        character(*), intent(in) :: name
        real(c_double), intent(in) :: values(:, :)
        status = check_numbers("expression", [expression], leyden_model_num_expressions(model))
        if (status == 0 .and. size(values) == 0) status = refuse("a table needs values")
        if (status == 0) &
            status = from_library(c_model_add_table(model%handle, expression - 1, to_c(name), &
                size(values, 1), size(values, 2), values))
    end function

    integer function leyden_model_set_expression_force(model, expression, force) result(status)
        type(leyden_model), intent(inout) :: model
        integer, intent(in) :: expression
        character(*), intent(in) :: force(:)
        character(len(force) + 1, c_char), target :: copies(size(force))
        type(c_ptr) :: pointers(size(force))
        call point_to_copies(force, copies, pointers)
        status = check_numbers("expression", [expression], leyden_model_num_expressions(model))
        if (status == 0) status = check_shape("force", shape(force), [3])
        if (status == 0) &
            status = from_library(c_model_set_expression_force(model%handle, expression - 1, &
                pointers))
    end function

    subroutine point_to_copies(texts, copies, pointers)
        character(*), intent(in) :: texts(:)
        character(*, c_char), intent(out), target :: copies(:)
        type(c_ptr), intent(out) :: pointers(:)
        integer :: i
        do i = 1, size(texts)
            copies(i) = to_c(texts(i))
            pointers(i) = c_loc(copies(i)(1:1))
        end do
    end subroutine
end module
