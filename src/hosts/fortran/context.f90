! A context: its options, atoms and arrays, evaluation, controls and checkpoints.
module leyden_contexts
    use leyden_c_context
    use leyden_c_job
    use leyden_constants
    use leyden_models
    use leyden_status
    implicit none
    private
    public :: agree, check_local_array, leyden_evaluate, leyden_context_create
    public :: leyden_context_destroy, leyden_set_local_atoms, leyden_set_images
    public :: leyden_describe_array, leyden_set_array_unit, leyden_set_force_mode
    public :: leyden_bind_forces, leyden_set_stream, leyden_evaluate_begin, leyden_evaluate_end
    public :: leyden_set_potential, leyden_set_electrode_charge, leyden_set_charges
    public :: leyden_set_parameter, leyden_get_parameter
    public :: leyden_set_origin, leyden_advance, leyden_write_checkpoint, leyden_read_checkpoint

    !> Only `handle`, C's leyden_context *, is for hosts to read.
    type, public :: leyden_context
        type(c_ptr) :: handle = c_null_ptr
        integer(c_int) :: ranks = 0
        integer :: num_atoms = 0, num_local_atoms = 0, num_electrodes = 0, num_groups = 0
        logical :: is_described(LEYDEN_ARRAY_POSITIONS:LEYDEN_ARRAY_POTENTIALS) = .false.
        integer(c_int), pointer :: warning_unit => null()
    end type

    !> Collective. The box's columns are a, b and c; a model that is not periodic needs none.
    interface leyden_evaluate
        module procedure evaluate_array, evaluate_address
    end interface

contains

    !> Collective. `comm` is an integer handle: comm%MPI_VAL with mpi_f08. The keywords are
    !> leyden.h's options. Rank 0 writes warnings to `warning_unit`; without one they are dropped.
    integer function leyden_context_create(model, comm, context, backend, precision, solver, &
            threads, workers, padding, list_capacity, electrode_tolerance, matrix_file, &
            matrix_memory, cg_tolerance, max_iterations, warning_unit, solver_rank, &
            reciprocal_rank, sharing, balancing, timeout, gpu) result(status)
        type(leyden_model), intent(in) :: model
        integer, intent(in) :: comm
        type(leyden_context), intent(out) :: context
        integer, intent(in), optional :: backend, precision, solver, threads, workers, &
                max_iterations, warning_unit, solver_rank, reciprocal_rank, sharing, gpu
        logical, intent(in), optional :: balancing
        real(c_double), intent(in), optional :: padding, electrode_tolerance, cg_tolerance, timeout
        integer(c_int64_t), intent(in), optional :: list_capacity, matrix_memory
        character(*), intent(in), optional :: matrix_file
        type(c_ptr) :: options
        integer(c_int) :: rank, num_ranks, iterations
        real(c_double) :: tolerance
        status = c_bridge_open_ranks(comm, context%ranks, rank, num_ranks)
        if (status /= 0) return
        tolerance = 0
        iterations = 0
        if (present(cg_tolerance)) tolerance = cg_tolerance
        if (present(max_iterations)) iterations = max_iterations
        options = c_null_ptr
        status = from_library(c_options_create(options))
        if (status == 0) &
            status = from_library(c_options_set_convergence(options, tolerance, iterations))
        if (status == 0 .and. present(backend)) &
            status = from_library(c_options_set_backend(options, backend))
        if (status == 0 .and. present(precision)) &
            status = from_library(c_options_set_precision(options, precision))
        if (status == 0 .and. present(solver)) &
            status = from_library(c_options_set_solver(options, solver))
        if (status == 0 .and. present(threads)) &
            status = from_library(c_options_set_threads(options, threads))
        if (status == 0 .and. present(gpu)) &
            status = from_library(c_options_set_gpu(options, gpu))
        if (status == 0 .and. present(workers)) &
            status = from_library(c_options_set_workers(options, workers))
        if (status == 0 .and. present(solver_rank)) &
            status = from_library(c_options_set_solver_rank(options, solver_rank))
        if (status == 0 .and. present(reciprocal_rank)) &
            status = from_library(c_options_set_reciprocal_rank(options, reciprocal_rank))
        if (status == 0 .and. present(sharing)) &
            status = from_library(c_options_set_sharing(options, sharing))
        if (status == 0 .and. present(balancing)) &
            status = from_library(c_options_set_balancing(options, merge(1, 0, balancing)))
        if (status == 0 .and. present(timeout)) &
            status = from_library(c_options_set_timeout(options, timeout))
        if (status == 0 .and. present(padding)) &
            status = from_library(c_options_set_padding(options, padding))
        if (status == 0 .and. present(list_capacity)) &
            status = from_library(c_options_set_list_capacity(options, list_capacity))
        if (status == 0 .and. present(electrode_tolerance)) &
            status = from_library(c_options_set_electrode_tolerance(options, electrode_tolerance))
        if (status == 0 .and. present(matrix_file)) &
            status = from_library(c_options_set_matrix_file(options, to_c(matrix_file)))
        if (status == 0 .and. present(matrix_memory)) &
            status = from_library(c_options_set_matrix_memory(options, matrix_memory))
        if (status == 0 .and. present(warning_unit)) then
            allocate (context%warning_unit, source=warning_unit)
            status = from_library(c_options_set_warning_handler(options, c_funloc(write_warning), &
                    c_loc(context%warning_unit)))
        end if
        status = c_bridge_agree(context%ranks, status)
        if (status == 0) status = c_bridge_watch(context%ranks, options)
        if (status == 0) &
            status = c_bridge_context_create(model%handle, options, comm, context%handle)
        call c_options_destroy(options)
        context%num_atoms = leyden_model_num_atoms(model)
        context%num_electrodes = leyden_model_num_electrodes(model)
        context%num_groups = leyden_model_num_gyration_groups(model)
        if (status /= 0) call release(context)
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

    integer function leyden_set_array_unit(context, array, unit) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in) :: array
        real(c_double), intent(in) :: unit
        status = from_library(c_set_array_unit(context%handle, array, unit))
    end function

    integer function leyden_set_force_mode(context, mode) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in) :: mode
        status = from_library(c_set_force_mode(context%handle, mode))
    end function

    integer function leyden_bind_forces(context, forces) result(status)
        type(leyden_context), intent(inout) :: context
        type(c_ptr), intent(in) :: forces
        status = from_library(c_bind_forces(context%handle, forces))
    end function

    integer function leyden_set_stream(context, stream) result(status)
        type(leyden_context), intent(inout) :: context
        type(c_ptr), intent(in) :: stream
        status = from_library(c_set_stream(context%handle, stream))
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

    !> Collective. Takes an address, since a temporary copy of an array would not last to the end.
    integer function leyden_evaluate_begin(context, box, positions, request) result(status)
        type(leyden_context), intent(inout) :: context
        real(c_double), intent(in), optional :: box(3, 3)
        type(c_ptr), intent(in) :: positions
        integer, intent(in) :: request
        status = from_library(c_evaluate_begin(context%handle, box, positions, request))
    end function

    !> Collective.
    integer function leyden_evaluate_end(context) result(status)
        type(leyden_context), intent(inout) :: context
        status = from_library(c_evaluate_end(context%handle))
    end function

    !> Collective.
    integer function leyden_set_potential(context, electrode, potential) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in) :: electrode
        real(c_double), intent(in) :: potential
        status = agree(context, check_numbers("electrode", [electrode], context%num_electrodes))
        if (status == 0) &
            status = from_library(c_set_potential(context%handle, electrode - 1, potential))
    end function

    !> Collective.
    integer function leyden_set_electrode_charge(context, electrode, charge) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in) :: electrode
        real(c_double), intent(in) :: charge
        status = agree(context, check_numbers("electrode", [electrode], context%num_electrodes))
        if (status == 0) &
            status = from_library(c_set_electrode_charge(context%handle, electrode - 1, charge))
    end function

    !> Collective.
    integer function leyden_set_parameter(context, name, value) result(status)
        type(leyden_context), intent(inout) :: context
        character(*), intent(in) :: name
        real(c_double), intent(in) :: value
        status = from_library(c_set_parameter(context%handle, to_c(name), value))
    end function

    integer function leyden_get_parameter(context, name, value) result(status)
        type(leyden_context), intent(in) :: context
        character(*), intent(in) :: name
        real(c_double), intent(out) :: value
        status = from_library(c_get_parameter(context%handle, to_c(name), value))
    end function

    !> Collective.
    integer function leyden_set_charges(context, ids, charges) result(status)
        type(leyden_context), intent(inout) :: context
        integer, intent(in) :: ids(:)
        real(c_double), intent(in) :: charges(:)
        status = check_numbers("atom", ids, context%num_atoms)
        if (status == 0) status = check_shape("charges", shape(charges), shape(ids))
        status = agree(context, status)
        if (status == 0) &
            status = from_library(c_set_charges(context%handle, size(ids), ids - 1, charges))
    end function

    !> Collective.
    integer function leyden_set_origin(context, origin) result(status)
        type(leyden_context), intent(inout) :: context
        real(c_double), intent(in) :: origin(3)
        status = from_library(c_set_origin(context%handle, origin))
    end function

    !> Collective.
    integer function leyden_advance(context, step, length) result(status)
        type(leyden_context), intent(inout) :: context
        integer(c_int64_t), intent(in) :: step
        real(c_double), intent(in) :: length
        status = from_library(c_advance(context%handle, step, length))
    end function

    !> Collective.
    integer function leyden_write_checkpoint(context, path) result(status)
        type(leyden_context), intent(inout) :: context
        character(*), intent(in) :: path
        status = from_library(c_write_checkpoint(context%handle, to_c(path)))
    end function

    !> Collective.
    integer function leyden_read_checkpoint(context, path) result(status)
        type(leyden_context), intent(inout) :: context
        character(*), intent(in) :: path
        status = from_library(c_read_checkpoint(context%handle, to_c(path)))
    end function
end module
