! A host's side of `leyden serve`, and its followers. Communicators are integer handles.
module leyden_service
    use leyden_interfaces
    implicit none
    private
    public :: leyden_join, leyden_connect, leyden_lead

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

    !> Collective. On all ranks but 0 it returns only once the leader has ended.
    integer function leyden_lead(comm, is_leader) result(status)
        integer, intent(in) :: comm
        logical, intent(out) :: is_leader
        integer(c_int) :: flag
        flag = 0
        status = c_bridge_lead(comm, flag)
        is_leader = flag /= 0
    end function
end module
