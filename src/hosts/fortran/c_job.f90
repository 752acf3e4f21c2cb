! Interfaces to bridge.h, and to leyden.h's options and service. A test compares them with C's.
module leyden_c_job
    use, intrinsic :: iso_c_binding
    implicit none

    interface
        type(c_ptr) function c_error_message() bind(c, name="leyden_error_message")
            import
        end function
        type(c_ptr) function c_version() bind(c, name="leyden_version")
            import
        end function
        integer(c_int) function c_options_create(options) bind(c, name="leyden_options_create")
            import
            type(c_ptr), intent(out) :: options
        end function
        subroutine c_options_destroy(options) bind(c, name="leyden_options_destroy")
            import
            type(c_ptr), value :: options
        end subroutine
        integer(c_int) function c_options_set_backend(options, backend) &
                bind(c, name="leyden_options_set_backend")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: backend
        end function
        integer(c_int) function c_options_set_precision(options, precision) &
                bind(c, name="leyden_options_set_precision")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: precision
        end function
        integer(c_int) function c_options_set_solver(options, solver) &
                bind(c, name="leyden_options_set_solver")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: solver
        end function
        integer(c_int) function c_options_set_threads(options, count) &
                bind(c, name="leyden_options_set_threads")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: count
        end function
        integer(c_int) function c_options_set_gpu(options, gpu) &
                bind(c, name="leyden_options_set_gpu")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: gpu
        end function
        integer(c_int) function c_options_set_workers(options, count) &
                bind(c, name="leyden_options_set_workers")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: count
        end function
        integer(c_int) function c_options_set_solver_rank(options, rank) &
                bind(c, name="leyden_options_set_solver_rank")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: rank
        end function
        integer(c_int) function c_options_set_reciprocal_rank(options, rank) &
                bind(c, name="leyden_options_set_reciprocal_rank")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: rank
        end function
        integer(c_int) function c_options_set_sharing(options, sharing) &
                bind(c, name="leyden_options_set_sharing")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: sharing
        end function
        integer(c_int) function c_options_set_balancing(options, enabled) &
                bind(c, name="leyden_options_set_balancing")
            import
            type(c_ptr), value :: options
            integer(c_int), value :: enabled
        end function
        integer(c_int) function c_options_set_timeout(options, seconds) &
                bind(c, name="leyden_options_set_timeout")
            import
            type(c_ptr), value :: options
            real(c_double), value :: seconds
        end function
        integer(c_int) function c_options_set_padding(options, padding) &
                bind(c, name="leyden_options_set_padding")
            import
            type(c_ptr), value :: options
            real(c_double), value :: padding
        end function
        integer(c_int) function c_options_set_list_capacity(options, entries) &
                bind(c, name="leyden_options_set_list_capacity")
            import
            type(c_ptr), value :: options
            integer(c_int64_t), value :: entries
        end function
        integer(c_int) function c_options_set_electrode_tolerance(options, distance) &
                bind(c, name="leyden_options_set_electrode_tolerance")
            import
            type(c_ptr), value :: options
            real(c_double), value :: distance
        end function
        integer(c_int) function c_options_set_convergence(options, tolerance, max_iterations) &
                bind(c, name="leyden_options_set_convergence")
            import
            type(c_ptr), value :: options
            real(c_double), value :: tolerance
            integer(c_int), value :: max_iterations
        end function
        integer(c_int) function c_options_set_matrix_file(options, path) &
                bind(c, name="leyden_options_set_matrix_file")
            import
            type(c_ptr), value :: options
            character(kind=c_char), intent(in) :: path(*)
        end function
        integer(c_int) function c_options_set_matrix_memory(options, bytes) &
                bind(c, name="leyden_options_set_matrix_memory")
            import
            type(c_ptr), value :: options
            integer(c_int64_t), value :: bytes
        end function
        integer(c_int) function c_options_set_warning_handler(options, handler, user_data) &
                bind(c, name="leyden_options_set_warning_handler")
            import
            type(c_ptr), value :: options, user_data
            type(c_funptr), value :: handler
        end function
        subroutine c_disconnect() bind(c, name="leyden_disconnect")
            import
        end subroutine
        integer(c_int) function c_service_size() bind(c, name="leyden_service_size")
            import
        end function
        type(c_ptr) function c_bridge_message() bind(c, name="leyden_bridge_message")
            import
        end function
        integer(c_int) function c_bridge_fail(status, message) bind(c, name="leyden_bridge_fail")
            import
            integer(c_int), value :: status
            character(kind=c_char), intent(in) :: message(*)
        end function
        integer(c_int) function c_bridge_open_ranks(comm, ranks, rank, size) &
                bind(c, name="leyden_bridge_open_ranks")
            import
            integer(c_int), value :: comm
            integer(c_int), intent(out) :: ranks, rank, size
        end function
        subroutine c_bridge_close_ranks(ranks) bind(c, name="leyden_bridge_close_ranks")
            import
            integer(c_int), value :: ranks
        end subroutine
        integer(c_int) function c_bridge_watch(ranks, options) bind(c, name="leyden_bridge_watch")
            import
            integer(c_int), value :: ranks
            type(c_ptr), value :: options
        end function
        integer(c_int) function c_bridge_agree(ranks, status) bind(c, name="leyden_bridge_agree")
            import
            integer(c_int), value :: ranks, status
        end function
        integer(c_int) function c_bridge_context_create(model, options, comm, context) &
                bind(c, name="leyden_bridge_context_create")
            import
            type(c_ptr), value :: model, options
            integer(c_int), value :: comm
            type(c_ptr), intent(out) :: context
        end function
        integer(c_int) function c_bridge_join(hosts) bind(c, name="leyden_bridge_join")
            import
            integer(c_int), intent(out) :: hosts
        end function
        integer(c_int) function c_bridge_connect(hosts, timeout) &
                bind(c, name="leyden_bridge_connect")
            import
            integer(c_int), value :: hosts
            real(c_double), value :: timeout
        end function
    end interface
end module
