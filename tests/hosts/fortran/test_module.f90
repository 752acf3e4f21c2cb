! The Fortran module on two ranks, against `leyden eval` and closed forms.
! The arguments are config/salt.yaml and what eval wrote for it in double precision.
program test_module
    use, intrinsic :: iso_c_binding, only: c_float, c_loc
    use, intrinsic :: iso_fortran_env, only: error_unit, int64, dp => real64
    use leyden
    use mpi
    implicit none
    integer, parameter :: N = 352
    type(leyden_model) :: salt
    type(leyden_context) :: context
    character(4096) :: run_file, reference
    integer :: rank, id, ierror
    integer, allocatable :: ids(:)
    real(dp) :: box(3, 3), expected(3, N)
    real(dp), allocatable :: positions(:, :)

    call get_command_argument(1, run_file)
    call get_command_argument(2, reference)
    call ok(leyden_model_read(run_file, salt))
    call refused(leyden_context_create(salt, MPI_COMM_WORLD, context), "MPI is not running")
    call MPI_Init(ierror)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
    call ok(leyden_model_get_configuration(salt, box, positions))
    call ok(leyden_model_configure(salt, boundary_at_origin=.true.))
    call expect(leyden_model_boundary_is_stated(salt), "a stated boundary")
    call expect(.not. leyden_model_boundary_is_ambiguous(salt), "no doubt of the boundary")
    call expect(index(leyden_model_source(salt, 2), "salt.data") > 0, "the structure's path")
    call near([matmul(leyden_model_axes(salt), box)], [box], 0.0_dp, "axes that are not turned")
    expected = reshape(from_eval("forces", 3 * N), [3, N])
    ids = [(id, id=N - rank, 1, -2)]
    call ok(leyden_context_create(salt, MPI_COMM_WORLD, context, workers=1, gpu=0, &
                                  precision=LEYDEN_PRECISION_DOUBLE))
    call ok(leyden_set_local_atoms(context, ids))

    call bad_input_on_one_rank_is_an_error_on_both()
    call results_are_those_of_eval()
    call charge_follows_the_capacitance_and_the_checkpoint()
    call described_arrays_go_by_address()
    call a_built_model_follows_closed_forms()
    call built_plates_hold_their_charges_and_warn()
    call expressions_follow_closed_forms()

    call leyden_context_destroy(context)
    call refused(leyden_evaluate(context, box, positions, 0), "has been destroyed")
    call leyden_model_destroy(salt)
    call MPI_Finalize(ierror)

contains

    subroutine bad_input_on_one_rank_is_an_error_on_both()
        type(leyden_model) :: model
        type(leyden_context) :: other
        real(dp) :: short(3, 5)
        call refused(leyden_set_local_atoms(context, ids - rank), "rank 1: there is no atom 0")
        call refused(leyden_evaluate(context, box, positions(:3 - rank, :), 0), &
                     "rank 1: positions must have the shape (3, 176), not (2, 352)")
        call refused(leyden_set_potential(context, 2 + rank, 0.0_dp), "no electrode 3")
        call refused(leyden_set_charges(context, [300], [1.0_dp, 1.0_dp]), "charges must have")
        call refused(leyden_get_forces(context, short), "forces must have")
        call refused(leyden_context_create(salt, MPI_COMM_NULL, other), "null")
        call refused(leyden_context_create(salt, MPI_COMM_WORLD, other, threads=-rank), "rank 1")
        call refused(leyden_model_set_charges(salt, [1.0_dp]), "(352), not (1)")
        call expect(leyden_model_read("absent.yaml  ", model) == LEYDEN_ERROR_FILE, "a file error")
        call expect(index(leyden_error_message(), "absent.yaml") > 0, "the library's message")
    end subroutine

    subroutine results_are_those_of_eval()
        real(dp) :: forces(4, N), charges(N), all_charges(N), potentials(N), energy, virial(3, 3)
        forces = 7
        call ok(leyden_evaluate(context, box, positions(:, ids), &
                                LEYDEN_FORCES + LEYDEN_VIRIAL + LEYDEN_POTENTIALS))
        call ok(leyden_get_forces(context, forces(:3, :)))
        call near([forces(:3, :N / 2)], [expected(:, ids)], 1e-7_dp, "forces")
        call near([forces(4, :), forces(:, N / 2 + 1:)] - 7, [0.0_dp], 0.0_dp, "other entries")
        call ok(leyden_get_charges(context, charges))
        all_charges = from_eval("charges", N)
        call near(charges(:N / 2), all_charges(ids), 1e-12_dp, "charges")
        call ok(leyden_get_energy(context, LEYDEN_TERM_TOTAL, energy))
        call near([energy], from_eval("energy", 1), 1e-6_dp, "energy")
        call ok(leyden_get_virial(context, virial))
        call near([virial], [transpose(virial)], 1e-6_dp, "the virial's symmetry")
        call ok(leyden_get_potentials(context, potentials))
        call near(pack(potentials(:N / 2), ids <= 96), [potentials(N / 2)], 1e-6_dp, "a plate")
        call expect(all(leyden_model_electrode_atoms(salt, 1) == [(id, id=1, 96)]), "ids from 1")
        call expect(leyden_model_file_id(salt, 1) == 1, "file ids")
        call expect(leyden_model_species(salt, 1) == "Au", "species")
        call expect(leyden_model_electrode_name(salt, 2) == "upper", "names")
        call expect(leyden_context_num_workers(context) == 1, "one worker")
        call expect(len(leyden_context_device_name(context)) > 0, "a device")
    end subroutine

    real(dp) function upper_charge() result(charge)
        call ok(leyden_evaluate(context, box, positions(:, ids), 0))
        call ok(leyden_get_electrode(context, 2, charge))
    end function

    subroutine charge_follows_the_capacitance_and_the_checkpoint()
        real(dp) :: before, capacitances(2, 2)
        before = upper_charge()
        call ok(leyden_get_capacitances(context, capacitances))
        call ok(leyden_write_checkpoint(context, "salt.checkpoint"))
        call ok(leyden_set_potential(context, 2, 2 * LEYDEN_VOLT))
        call near([upper_charge()], [before + capacitances(2, 2) * LEYDEN_VOLT], 1e-8_dp, "a step")
        call ok(leyden_read_checkpoint(context, "salt.checkpoint"))
        call near([upper_charge()], [before], 1e-10_dp, "a restart")
    end subroutine

    subroutine described_arrays_go_by_address()
        real(c_float), target :: planes(N / 2, 3)
        real(dp), target :: angstroms(3, N / 2)
        angstroms = 10 * positions(:, ids)
        planes = 1
        call ok(leyden_set_array_unit(context, LEYDEN_ARRAY_POSITIONS, 0.1_dp))
        call ok(leyden_describe_array(context, LEYDEN_ARRAY_FORCES, LEYDEN_FLOAT, &
                                      LEYDEN_MEMORY_HOST, 1, N / 2))
        call ok(leyden_set_force_mode(context, LEYDEN_ADD))
        call ok(leyden_bind_forces(context, c_loc(planes)))
        call ok(leyden_evaluate_begin(context, box, c_loc(angstroms), LEYDEN_FORCES))
        call ok(leyden_evaluate_end(context))
        call near(real([transpose(planes)], dp), [expected(:, ids)] + 1, 1e-2_dp, "added floats")
        call refused(leyden_get_forces(context, angstroms), "must be a c_ptr")
    end subroutine

    ! Atoms 1 to 3 are a water, whose charge is on its site, and 5 is midway between 2 and 4.
    subroutine a_built_model_follows_closed_forms()
        type(leyden_model) :: model
        type(leyden_context) :: alone
        real(dp) :: r(3, 5), sites(3, 5), forces(3, 5), virial(3, 3), energy, radius
        r = reshape([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 4, 0, 0, 0], [3, 5]) / 10.0_dp
        call ok(leyden_model_create(5, model))
        call ok(leyden_model_set_method(model, LEYDEN_METHOD_NO_CUTOFF, 0.0_dp))
        call ok(leyden_model_set_charges(model, [0, 1, 2, 3, 0] * 1.0_dp))
        call ok(leyden_model_set_pair_table(model, [1, 2, 2, 1, 2], &
                                            reshape([3, 1, 1, 1] / 10.0_dp, [2, 2]), &
                                            reshape([2, 0, 0, 0] * 1.0_dp, [2, 2])))
        call ok(leyden_model_add_four_site_water(model, 1, 2, 3, 0.25_dp))
        call ok(leyden_model_add_virtual_site(model, 5, [2, 4], [0.5_dp, 0.5_dp]))
        call ok(leyden_model_add_exclusion(model, 2, 3))
        call ok(leyden_model_add_scaled_pair(model, 2, 4, 0.5_dp, 0.0_dp))
        call ok(leyden_model_add_exception(model, 3, 4, LEYDEN_PAIR_COULOMB, 4.0_dp, &
                                           0.0_dp, 0.0_dp))
        call ok(leyden_model_add_gyration_group(model, [1, 4], 0.0_dp))
        call ok(leyden_context_create(model, MPI_COMM_SELF, alone))
        call ok(leyden_set_local_atoms(alone, [1, 2, 3, 4, 5]))
        call ok(leyden_evaluate(alone, positions=r, &
                                request=LEYDEN_FORCES + LEYDEN_CHARGE_POSITIONS + &
                                LEYDEN_ATOM_ENERGIES + LEYDEN_ATOM_VIRIALS))
        call ok(leyden_get_energy(alone, LEYDEN_TERM_TOTAL, energy))
        call near([energy], [LEYDEN_COULOMB_CONSTANT * (1.5_dp + 4) / sqrt(0.17_dp) + &
                             8 * (0.75_dp**12 - 0.75_dp**6)], 1e-3_dp, "a built model's energy")
        call ok(leyden_get_forces(alone, forces))
        call ok(leyden_get_virial(alone, virial))
        call near([virial], [matmul(r, transpose(forces))], 1e-3_dp, "a cluster's virial")
        block
            real(dp) :: energies(5), virials(6, 5)
            call ok(leyden_get_atom_energies(alone, energies))
            call ok(leyden_get_atom_virials(alone, virials))
            call near([sum(energies), sum(virials(2, :))], [energy, virial(2, 2)], 1e-3_dp, &
                      "the sums of the atoms' shares")
        end block
        call ok(leyden_get_charge_positions(alone, sites))
        call near([sites(:, [1, 5])], [r(:, 2) + r(:, 3), 2 * (r(:, 2) + r(:, 4))] / 4, 1e-9_dp, &
                  "sites")
        call ok(leyden_get_radius_of_gyration(alone, 1, radius))
        call near([radius], [0.2_dp], 1e-6_dp, "the radius of gyration")
        call leyden_context_destroy(alone)
        call leyden_model_destroy(model)
    end subroutine

    subroutine built_plates_hold_their_charges_and_warn()
        type(leyden_model) :: model
        type(leyden_context) :: alone
        real(dp) :: r(3, 3), charge
        integer :: log, step
        integer(int64) :: builds
        character(200) :: warning
        r = reshape([0, 0, 1, 0, 0, 3, 1, 1, 2], [3, 3])
        call ok(leyden_model_create(3, model))
        call ok(leyden_model_configure(model, periodic=.true., boundary=LEYDEN_BOUNDARY_SLAB))
        call ok(leyden_model_set_method(model, LEYDEN_METHOD_PME, 0.7_dp))
        call ok(leyden_model_add_electrode(model, "a", [1], 0.0_dp, 0.05_dp))
        call ok(leyden_model_add_electrode(model, "b", [2], LEYDEN_VOLT, 0.05_dp))
        call ok(leyden_model_fix_electrode_charge(model, 1, 0.5_dp))
        open (newunit=log, status="scratch")
        call ok(leyden_context_create(model, MPI_COMM_SELF, alone, solver=LEYDEN_SOLVER_MATRIX, &
                                      warning_unit=log))
        call ok(leyden_set_local_atoms(alone, [1, 2, 3]))
        call ok(leyden_set_electrode_charge(alone, 1, 0.25_dp))
        call ok(leyden_set_charges(alone, [3], [1.0_dp]))
        do step = 1, 6
            r(1, 1) = 0.01_dp * step
            call ok(leyden_evaluate(alone, box, r, 0))
            call ok(leyden_advance(alone, int(step, int64), 0.002_dp))
        end do
        call ok(leyden_get_electrode(alone, 2, charge))
        call near([charge], [-1.25_dp], 1e-6_dp, "a neutral cell")
        call ok(leyden_get_statistic(alone, LEYDEN_STATISTIC_MATRIX_BUILDS, builds))
        rewind (log)
        read (log, '(a)') warning
        close (log)
        call expect(builds == 6 .and. index(warning, "matrix") > 0, "a warning of rebuilds")
        call leyden_context_destroy(alone)
        call leyden_model_destroy(model)
    end subroutine

    subroutine expressions_follow_closed_forms()
        type(leyden_model) :: model
        type(leyden_context) :: alone
        real(dp) :: r(3, 2), forces(3, 2), energy
        r = reshape([0, 0, 0, 3, 0, 0], [3, 2]) / 10.0_dp
        call ok(leyden_model_create(2, model))
        call ok(leyden_model_set_method(model, LEYDEN_METHOD_REACTION_FIELD, 1.0_dp))
        call ok(leyden_model_set_parameter(model, "k ", 2.0_dp))
        call ok(leyden_model_add_pair_expression(model, "k * (c(t1, 2) + c(t2, 2)) * d(1) * f(r)"))
        call ok(leyden_model_set_atom_parameter(model, 1, "t", [0.0_dp, 1.0_dp]))
        call ok(leyden_model_add_table(model, 1, "c", reshape([0, 0, 0, 0, 3, 5] * 1.0_dp, [2, 3])))
        call ok(leyden_model_add_table(model, 1, "d", [0.0_dp, 7.0_dp]))
        call ok(leyden_model_add_spline(model, 1, "f", [10.0_dp, 0.0_dp], 0.0_dp, 10.0_dp, .false.))
        call ok(leyden_model_set_expression_units(model, 1, 0.1_dp, 4.0_dp))
        call ok(leyden_model_set_expression_cutoff(model, 1, 0.45_dp, -1.0_dp))
        call ok(leyden_model_set_expression_shift(model, 1, .true.))
        call ok(leyden_model_set_expression_correction(model, 1, .false.))
        call ok(leyden_model_add_pair_expression(model, "0"))
        call ok(leyden_model_set_expression_force(model, 2, ["0  ", "2*k", "5  "]))
        call ok(leyden_model_add_expression_weight(model, 1, 2, 0.5_dp))
        call ok(leyden_model_add_gyration_group(model, [1, 2], 0.0_dp))
        call ok(leyden_model_add_gyration_expression(model, "k * a * rg", ["a ", "rg"], [1, 1]))
        call refused(leyden_model_set_expression_shift(model, 0, .true.), "no expression 0")
        call expect(leyden_model_parameter_name(model, 1) == "k", "a parameter's name")
        call near([leyden_model_parameter(model, 1)], [2.0_dp], 0.0_dp, "a parameter")
        call refused(leyden_context_create(model, MPI_COMM_SELF, alone, timeout=-1.0_dp), "timeout")
        call refused(leyden_context_create(model, MPI_COMM_SELF, alone, &
                options=[character(20) :: "workers = gpus", "precision=half"]), "mixed or double")
        call refused(leyden_context_create(model, MPI_COMM_SELF, alone, options=["solver"]), &
                "solver takes")
        call expect(leyden_option_text(1, LEYDEN_OPTION_NAME) == "backend", "the first option")
        call ok(leyden_context_create(model, MPI_COMM_SELF, alone, solver_rank=0, &
                reciprocal_rank=0, sharing=LEYDEN_SHARE_GRID, balancing=.false., timeout=200.0_dp))
        call ok(leyden_set_local_atoms(alone, [1, 2]))
        call ok(leyden_set_parameter(alone, "k", 3.0_dp))
        call ok(leyden_get_parameter(alone, "k", energy))
        call near([energy], [3.0_dp], 0.0_dp, "a parameter of a context")
        call ok(leyden_evaluate(alone, positions=r, request=LEYDEN_FORCES + LEYDEN_ENERGY))
        call ok(leyden_get_energy(alone, LEYDEN_TERM_PAIR_EXPRESSIONS, energy))
        call near([energy], [0.5_dp * 4 * 3 * 8 * 7 * 1.5_dp], 1e-2_dp, "a pair expression")
        call ok(leyden_get_energy(alone, LEYDEN_TERM_GYRATION, energy))
        call near([energy], [3 * 0.15_dp**2], 1e-6_dp, "a function of the radius")
        call ok(leyden_get_forces(alone, forces))
        call near([forces(2:, :)], [6, 5, 6, 5] / 2.0_dp, 1e-5_dp, "forces of its own")
        call leyden_context_destroy(alone)
        call leyden_model_destroy(model)
    end subroutine

    ! The first numbers after a key of eval's JSON.
    function from_eval(key, count) result(values)
        character(*), intent(in) :: key
        integer, intent(in) :: count
        real(dp) :: values(count)
        character(:), allocatable :: text
        integer :: file, length, i
        open (newunit=file, file=reference, access="stream", action="read")
        inquire (file, size=length)
        allocate (character(length) :: text)
        read (file) text
        close (file)
        do i = 1, length
            if (scan(text(i:i), "[]:," // new_line("")) > 0) text(i:i) = " "
        end do
        read (text(index(text, '"' // key // '"') + len(key) + 2:), *) values
    end function

    subroutine expect(condition, what)
        logical, intent(in) :: condition
        character(*), intent(in) :: what
        if (condition) return
        write (error_unit, '(4a)') "failed: ", what, "; latest message: ", leyden_error_message()
        error stop
    end subroutine

    subroutine ok(status)
        integer, intent(in) :: status
        call expect(status == LEYDEN_SUCCESS, "a call")
    end subroutine

    subroutine refused(status, cause)
        integer, intent(in) :: status
        character(*), intent(in) :: cause
        call expect(status == LEYDEN_ERROR_ARGUMENT, cause)
        call expect(index(leyden_error_message(), cause) > 0, cause)
    end subroutine

    ! A single wanted value stands for all.
    subroutine near(actual, wanted, limit, what)
        real(dp), intent(in) :: actual(:), wanted(:), limit
        character(*), intent(in) :: what
        call expect(all(abs(actual - reshape(wanted, shape(actual), pad=wanted)) <= limit), what)
    end subroutine
end program
