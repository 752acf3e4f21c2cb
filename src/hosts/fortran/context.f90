! A context: its link to `leyden serve`, its options, atoms and arrays, and evaluation.
! Communicators are integer handles.
module leyden_contexts
    use leyden_constants
    use leyden_handles
    use leyden_interfaces
    use leyden_status
    use leyden_wrappers
    implicit none
    private
    public :: leyden_evaluate, leyden_context_create, leyden_context_destroy
    public :: leyden_set_local_atoms, leyden_set_images, leyden_describe_array
    public :: leyden_join, leyden_connect, leyden_lead

    !> Collective. The box's columns are a, b and c; a model that is not periodic needs none.
    interface leyden_evaluate
        module procedure evaluate_array, evaluate_address
    end interface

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

    !> Collective. `comm` is an integer handle: comm%MPI_VAL with mpi_f08. The keywords are
    !> leyden.h's options, and `options` sets any of them as "name=value". Rank 0 writes warnings
    !> to `warning_unit`; without one they are dropped.
    integer function leyden_context_create(model, comm, context, backend, precision, solver, &
            threads, workers, padding, list_capacity, electrode_tolerance, matrix_file, &
            matrix_memory, cg_tolerance, max_iterations, warning_unit, solver_rank, &
            reciprocal_rank, sharing, balancing, timeout, gpu, options) result(status)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: comm
        type(leyden_context), intent(out) :: context
        integer, intent(in), optional :: backend, precision, solver, threads, workers, &
                max_iterations, warning_unit, solver_rank, reciprocal_rank, sharing, gpu
        logical, intent(in), optional :: balancing
        real(c_double), intent(in), optional :: padding, electrode_tolerance, cg_tolerance, timeout
        integer(c_int64_t), intent(in), optional :: list_capacity, matrix_memory
        character(*), intent(in), optional :: matrix_file, options(:)
        type(c_ptr) :: chosen
        integer(c_int) :: rank, num_ranks
        integer :: i, equals
        status = c_bridge_open_ranks(comm, context%ranks, rank, num_ranks)
        if (status /= 0) return
        chosen = c_null_ptr
        status = from_library(c_options_create(chosen))
        call set_integer("backend", backend)
        call set_integer("precision", precision)
        call set_integer("solver", solver)
        call set_integer("threads", threads)
        call set_integer("gpu", gpu)
        call set_integer("workers", workers)
        call set_integer("solver_rank", solver_rank)
        call set_integer("reciprocal_rank", reciprocal_rank)
        call set_integer("sharing", sharing)
        call set_integer("max_iterations", max_iterations)
        call set_real("timeout", timeout)
        call set_real("padding", padding)
        call set_real("electrode_tolerance", electrode_tolerance)
        call set_real("cg_tolerance", cg_tolerance)
        if (present(balancing)) call set_integer("balancing", merge(1, 0, balancing))
        if (present(list_capacity)) call set_real("list_capacity", real(list_capacity, c_double))
        if (present(matrix_memory)) call set_real("matrix_memory", real(matrix_memory, c_double))
        if (present(matrix_file)) call set_text("matrix_file", matrix_file)
        if (present(options)) then
            do i = 1, size(options)
                equals = index(options(i)//"=", "=")
                call set_text(adjustl(options(i)(:equals - 1)), adjustl(options(i)(equals + 1:)))
            end do
        end if
        if (status == 0 .and. present(warning_unit)) then
            allocate (context%warning_unit, source=warning_unit)
            status = from_library(c_options_set_warning_handler(chosen, c_funloc(write_warning), &
                    c_loc(context%warning_unit)))
        end if
        status = c_bridge_agree(context%ranks, status)
        if (status == 0) status = c_bridge_watch(context%ranks, chosen)
        if (status == 0) &
            status = c_bridge_context_create(model%handle, chosen, comm, context%handle)
        call c_options_destroy(chosen)
        context%num_atoms = leyden_model_num_atoms(model)
        context%num_electrodes = leyden_model_num_electrodes(model)
        context%num_groups = leyden_model_num_gyration_groups(model)
        if (status /= 0) call release(context)
    contains
        subroutine set_integer(name, value)
            character(*), intent(in) :: name
            integer, intent(in), optional :: value
            if (present(value)) call set_real(name, real(value, c_double))
        end subroutine

        subroutine set_real(name, value)
            character(*), intent(in) :: name
            real(c_double), intent(in), optional :: value
            if (status == 0 .and. present(value)) &
                status = from_library(c_options_set_number(chosen, to_c(name), value))
        end subroutine

        subroutine set_text(name, text)
            character(*), intent(in) :: name, text
            if (status == 0) status = from_library(c_options_set(chosen, to_c(name), to_c(text)))
        end subroutine
    end function

    subroutine write_warning(message, unit) bind(c, name="")
        type(c_ptr), value :: message
        integer(c_int), intent(in) :: unit
        integer :: ignored
        write (unit, '(2a)', iostat=ignored) "leyden: warning: ", from_c(message)
    end subroutine

    !> Collective. Call it before MPI_Finalize.
    subroutine leyden_context_destroy(context)
        type(leyden_context), intent(inout) :: context
        if (.not. c_associated(context%handle)) return
        call c_context_destroy(context%handle)
        call release(context)
    end subroutine

    subroutine release(context)
        type(leyden_context), intent(inout) :: context
        call c_bridge_close_ranks(context%ranks)
        if (associated(context%warning_unit)) deallocate (context%warning_unit)
        context = leyden_context()
    end subroutine

    !> Collective.
    integer function leyden_set_local_atoms(context, ids) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in) :: ids(:)
        status = agree(context, check_numbers("atom", ids, context%num_atoms))
        if (status == 0) &
            status = from_library(c_set_local_atoms(context%handle, size(ids), ids - 1))
        if (status == 0) context%num_local_atoms = size(ids)
    end function

    !> Without images, all are zero.
    integer function leyden_set_images(context, images) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in), optional :: images(:, :)
        status = LEYDEN_SUCCESS
        if (present(images)) &
            status = check_shape("images", shape(images), [3, context%num_local_atoms], &
                or_longer=.true.)
        if (status == 0) status = from_library(c_set_images(context%handle, images))
    end function

    !> From then on, that array is given as a c_ptr.
    integer function leyden_describe_array(context, array, type, memory, atom_stride, &
            component_stride) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in) :: array, type, memory, atom_stride, component_stride
        status = from_library(c_describe_array(context%handle, array, type, memory, &
                int(atom_stride, c_int64_t), int(component_stride, c_int64_t)))
        if (status == 0) context%is_described(array) = .true.
    end function

    integer function evaluate_array(context, box, positions, request) result(status)
        type(leyden_context), intent(inout) :: context
        real(c_double), intent(in), optional :: box(3, 3)
        real(c_double), intent(in), contiguous, target :: positions(:, :)
        integer, intent(in) :: request
        type(c_ptr) :: address
        address = c_null_ptr
        if (size(positions) > 0) address = c_loc(positions)
        status = check_local_array(context, LEYDEN_ARRAY_POSITIONS, "positions", shape(positions))
        status = agree(context, status)
        if (status == 0) status = from_library(c_evaluate(context%handle, box, address, request))
    end function

    integer function evaluate_address(context, box, positions, request) result(status)
        type(leyden_context), intent(inout) :: context
        real(c_double), intent(in), optional :: box(3, 3)
        type(c_ptr), intent(in) :: positions
        integer, intent(in) :: request
        status = agree(context, LEYDEN_SUCCESS) ! with ranks that give an array
        if (status == 0) status = from_library(c_evaluate(context%handle, box, positions, request))
    end function
end module
