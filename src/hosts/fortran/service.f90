! A host's side of `leyden serve`. Communicators are integer handles.
module leyden_service
    use leyden_interfaces
    implicit none
    private
    public :: leyden_join, leyden_connect

contains

    !> Collective over MPI_COMM_WORLD, and before any other use of it.
    integer function leyden_join(hosts) result(status)
        integer, intent(out) :: hosts
        status = c_bridge_join(hosts)
    end function

    !> Collective over `hosts`.
    integer function leyden_connect(hosts, timeout) result(status)
        integer, intent(in) :: hosts
        real(c_double), intent(in) :: timeout
        status = c_bridge_connect(hosts, timeout)
    end function
end module
