! Failures and their messages, the checks that C cannot make, and text on its way to C and back.
module leyden_status
    use leyden_constants
    use leyden_interfaces
    implicit none
    private
    public :: leyden_error_message, from_library, refuse, check_shape, check_numbers, to_c, from_c
    public :: decimal

    interface
        integer(c_size_t) function strlen(text) bind(c)
            import
            type(c_ptr), value :: text
        end function
    end interface

contains

    !> The cause of this thread's latest failure.
    function leyden_error_message() result(message)
        character(:), allocatable :: message
        message = from_c(c_bridge_message())
    end function

    ! Every status of leyden.h passes through here, so that all messages are kept in one place.
    integer function from_library(given) result(status)
        integer(c_int), intent(in) :: given
        status = given
        if (given /= 0) status = c_bridge_fail(given, to_c(from_c(c_error_message())))
    end function

    integer function refuse(message) result(status)
        character(*), intent(in) :: message
        status = c_bridge_fail(LEYDEN_ERROR_ARGUMENT, to_c(message))
    end function

    ! With `or_longer`, the last extent may be greater: hosts keep room for ghosts and arrivals.
    integer function check_shape(name, actual, expected, or_longer) result(status)
        character(*), intent(in) :: name
        integer, intent(in) :: actual(:), expected(:)
        logical, intent(in), optional :: or_longer
        integer :: used(size(actual)), last
        used = actual
        last = size(actual)
        if (present(or_longer)) then
            if (or_longer) used(last) = min(used(last), expected(last))
        end if
        status = LEYDEN_SUCCESS
        if (any(used /= expected)) status = refuse( &
            name // " must have the shape (" // decimal(expected) // "), not (" // &
            decimal(actual) // ")")
    end function

    ! The library would refuse these too, but would name the number from 0.
    integer function check_numbers(name, numbers, last) result(status)
        character(*), intent(in) :: name
        integer, intent(in) :: numbers(:), last
        integer :: bad
        bad = findloc(numbers < 1 .or. numbers > last, .true., dim=1)
        status = LEYDEN_SUCCESS
        if (bad > 0) status = refuse("there is no " // name // " " // decimal(numbers(bad:bad)) // &
                                     ": there are " // decimal([last]) // ", numbered from 1")
    end function

    function decimal(numbers) result(text)
        integer, intent(in) :: numbers(:)
        character(:), allocatable :: text
        character(13 * size(numbers)) :: buffer
        write (buffer, '(*(i0, :, ", "))') numbers
        text = trim(buffer)
    end function

    function to_c(text)
        character(*), intent(in) :: text
        character(len_trim(text) + 1, c_char) :: to_c
        to_c = trim(text) // c_null_char
    end function

    ! NULL gives an empty string.
    function from_c(pointer) result(text)
        type(c_ptr), intent(in) :: pointer
        character(:), allocatable :: text
        character(kind=c_char), pointer :: letters(:)
        text = ""
        if (.not. c_associated(pointer)) return
        call c_f_pointer(pointer, letters, [strlen(pointer)])
        text = transfer(letters, repeat(" ", size(letters)))
    end function
end module
