# Generated from leyden.h and bridge.h by tests/hosts/bindings/generate.py. Do not edit.
"""The C functions and constants. Names and types lack `leyden_` and `const`."""

# ruff: noqa: E501

FUNCTIONS = {
    "error_message": "char*()",
    "last_breakdown": "int()",
    "version": "char*()",
    "dependency": "char*(int)",
    "model_create": "status(int, model**)",
    "model_read": "status(char*, model**)",
    "model_read_with_groups": "status(char*, int, char**, int*, int64_t*, model**)",
    "model_read_xml": "status(char*, model**)",
    "model_read_state": "status(model*, char*)",
    "model_destroy": "void(model*)",
    "model_set_method": "status(model*, method, double)",
    "model_set_periodic": "status(model*, int)",
    "model_set_charges": "status(model*, double*)",
    "model_set_lennard_jones": "status(model*, double*, double*)",
    "model_set_mixing": "status(model*, mixing)",
    "model_set_pair_table": "status(model*, int, int*, double*, double*)",
    "model_set_lennard_jones_shift": "status(model*, int)",
    "model_set_lennard_jones_cutoff": "status(model*, double)",
    "model_set_switching_distance": "status(model*, double)",
    "model_set_dispersion_correction": "status(model*, int)",
    "model_set_dielectric": "status(model*, double)",
    "model_set_tolerance": "status(model*, double)",
    "model_set_pme_parameters": "status(model*, double, int*)",
    "model_add_exclusion": "status(model*, int, int)",
    "model_add_exception": "status(model*, int, int, int, double, double, double)",
    "model_add_scaled_pair": "status(model*, int, int, double, double)",
    "model_set_periodic_exceptions": "status(model*, int)",
    "model_set_wall": "status(model*, int, int*)",
    "model_add_electrode": "status(model*, char*, int, int*, double, double, double)",
    "model_fix_total_charge": "status(model*, double)",
    "model_free_total_charge": "status(model*)",
    "model_fix_electrode_total": "status(model*, double)",
    "model_fix_electrode_charge": "status(model*, int, double)",
    "model_set_hardness": "status(model*, double*)",
    "model_set_gaussian_widths": "status(model*, double*)",
    "model_set_thomas_fermi_scales": "status(model*, double*)",
    "model_set_moving_electrodes": "status(model*, int)",
    "model_set_thermopotentiostat": "status(model*, double, double, uint64_t)",
    "model_set_boundary": "status(model*, boundary)",
    "model_set_boundary_at_origin": "status(model*, int)",
    "model_set_slab_vacuum": "status(model*, double)",
    "model_add_virtual_site": "status(model*, int, int, int*, double*)",
    "model_add_out_of_plane_site": "status(model*, int, int*, double*)",
    "model_add_local_site": "status(model*, int, int, int*, double*, double*, double*, double*)",
    "model_add_four_site_water": "status(model*, int, int, int, double)",
    "model_set_external_field": "status(model*, double*)",
    "model_add_gyration_group": "status(model*, int, int*, double)",
    "model_set_configuration": "status(model*, double*, double*)",
    "model_set_origin": "status(model*, double*)",
    "model_replicate": "status(model*, int*, model**)",
    "model_num_atoms": "int(model*)",
    "model_num_electrodes": "int(model*)",
    "model_num_gyration_groups": "int(model*)",
    "model_is_periodic": "int(model*)",
    "model_electrode_name": "char*(model*, int)",
    "model_electrode_atoms": "int*(model*, int, int*)",
    "model_box": "double*(model*)",
    "model_origin": "double*(model*)",
    "model_positions": "double*(model*)",
    "model_boundary": "boundary(model*)",
    "model_boundary_is_ambiguous": "int(model*)",
    "model_boundary_is_stated": "int(model*)",
    "model_electrode_charge_is_fixed": "int(model*, int)",
    "model_electrode_width": "double(model*, int)",
    "model_gaussian_width": "double(model*, int)",
    "model_has_thermopotentiostat": "int(model*)",
    "model_thermopotentiostat_temperature": "double(model*)",
    "model_species": "char*(model*, int)",
    "model_file_id": "int64_t(model*, int)",
    "model_file_type": "int(model*, int)",
    "model_file_bonds": "int64_t(model*)",
    "model_charges": "double*(model*)",
    "model_scaled_pair": "int(model*, int, int*, double*)",
    "model_pair_coefficients": "status(model*, int, int, double*, double*)",
    "model_source": "char*(model*, int)",
    "model_axes": "double*(model*)",
    "model_warning": "char*(model*, int)",
    "model_host_force": "char*(model*, int)",
    "model_add_pair_expression": "status(model*, char*)",
    "model_add_gyration_expression": "status(model*, char*, int, char**, int*)",
    "model_set_parameter": "status(model*, char*, double)",
    "model_set_atom_parameter": "status(model*, int, char*, double*)",
    "model_add_table": "status(model*, int, char*, int, int, double*)",
    "model_add_spline": "status(model*, int, char*, int, double*, double, double, int)",
    "model_set_expression_cutoff": "status(model*, int, double, double)",
    "model_set_expression_shift": "status(model*, int, int)",
    "model_set_expression_correction": "status(model*, int, int)",
    "model_set_expression_units": "status(model*, int, double, double)",
    "model_set_expression_force": "status(model*, int, char**)",
    "model_add_expression_weight": "status(model*, int, int, double)",
    "model_num_expressions": "int(model*)",
    "model_parameter_name": "char*(model*, int)",
    "model_parameter": "double(model*, int)",
    "trajectory_open": "status(char*, trajectory**)",
    "trajectory_open_for_model": "status(char*, model*, trajectory**)",
    "trajectory_num_atoms": "int(trajectory*)",
    "trajectory_read": "status(trajectory*, double*, double*, int*)",
    "trajectory_origin": "double*(trajectory*)",
    "trajectory_step": "int64_t(trajectory*)",
    "trajectory_charges": "double*(trajectory*)",
    "trajectory_axes": "double*(trajectory*)",
    "trajectory_warning": "char*(trajectory*)",
    "trajectory_close": "void(trajectory*)",
    "options_create": "status(options**)",
    "options_destroy": "void(options*)",
    "option_text": "char*(int, int)",
    "option_word": "char*(char*, int)",
    "options_set": "status(options*, char*, char*)",
    "options_set_number": "status(options*, char*, double)",
    "options_get": "status(options*, char*, double*)",
    "options_set_backend": "status(options*, backend)",
    "options_set_precision": "status(options*, precision)",
    "options_set_solver": "status(options*, solver)",
    "options_set_threads": "status(options*, int)",
    "options_set_gpu": "status(options*, int)",
    "options_set_workers": "status(options*, int)",
    "options_set_solver_rank": "status(options*, int)",
    "options_set_reciprocal_rank": "status(options*, int)",
    "options_set_sharing": "status(options*, int)",
    "options_set_balancing": "status(options*, int)",
    "options_set_timeout": "status(options*, double)",
    "watch_destroy": "void(watch*)",
    "options_set_watch": "status(options*, watch*)",
    "options_set_padding": "status(options*, double)",
    "options_set_list_capacity": "status(options*, int64_t)",
    "options_set_electrode_tolerance": "status(options*, double)",
    "options_set_convergence": "status(options*, double, int)",
    "options_set_matrix_file": "status(options*, char*)",
    "options_set_matrix_memory": "status(options*, int64_t)",
    "options_set_warning_handler": "status(options*, warning_handler, void*)",
    "options_set_progress_handler": "status(options*, progress_handler, void*)",
    "device_destroy": "void(device*)",
    "device_backend": "backend(device*)",
    "device_gpu": "int(device*)",
    "device_name": "char*(device*)",
    "device_fallback_reason": "char*(device*)",
    "allocate": "status(device*, memory, size_t, void**)",
    "free": "void(device*, memory, void*)",
    "copy": "status(device*, void*, void*, size_t)",
    "sum_rows": "status(device*, memory, int, int, int, int, void*, void*)",
    "restriction_create": "status(device*, int, int, int, int64_t, int64_t, int64_t*, restriction**)",
    "restriction_create_strided": "status(device*, int, int, int, int64_t, int64_t*, restriction**)",
    "restriction_apply": "status(restriction*, memory, int, void*, void*)",
    "restriction_add_transpose": "status(restriction*, memory, int, void*, void*)",
    "restriction_destroy": "void(restriction*)",
    "context_destroy": "void(context*)",
    "context_device": "device*(context*)",
    "context_num_workers": "int(context*)",
    "context_backend": "backend(context*)",
    "context_device_name": "char*(context*)",
    "set_local_atoms": "status(context*, int, int*)",
    "set_images": "status(context*, int*)",
    "describe_array": "status(context*, array, int, memory, int64_t, int64_t)",
    "set_array_unit": "status(context*, array, double)",
    "set_force_mode": "status(context*, int)",
    "bind_forces": "status(context*, void*)",
    "bind_corrections": "status(context*, void*)",
    "set_stream": "status(context*, void*)",
    "set_potential": "status(context*, int, double)",
    "set_electrode_charge": "status(context*, int, double)",
    "set_field": "status(context*, double*)",
    "set_parameter": "status(context*, char*, double)",
    "get_parameter": "status(context*, char*, double*)",
    "set_origin": "status(context*, double*)",
    "advance": "status(context*, int64_t, double)",
    "write_checkpoint": "status(context*, char*)",
    "read_checkpoint": "status(context*, char*)",
    "set_charges": "status(context*, int, int*, double*)",
    "evaluate": "status(context*, double*, void*, int)",
    "evaluate_begin": "status(context*, double*, void*, int)",
    "evaluate_end": "status(context*)",
    "get_forces": "status(context*, void*)",
    "get_charges": "status(context*, void*)",
    "get_potentials": "status(context*, void*)",
    "get_charge_positions": "status(context*, double*)",
    "get_atom_energies": "status(context*, double*)",
    "get_atom_virials": "status(context*, double*)",
    "term_name": "char*(term)",
    "get_energy": "status(context*, term, double*)",
    "get_virial": "status(context*, double*)",
    "get_electrode": "status(context*, int, double*, double*)",
    "get_capacitances": "status(context*, double*)",
    "get_field": "status(context*, double*)",
    "get_radius_of_gyration": "status(context*, int, double*)",
    "disconnect": "void()",
    "service_size": "int()",
    "service_open": "status(service**)",
    "service_run": "status(service*, options*)",
    "get_statistic": "status(context*, statistic, int64_t*)",
    "get_setting": "status(context*, setting, double*)",
    "context_solver": "solver(context*)",
    "context_solver_reason": "char*(context*)",
    "set_stage_timing": "status(context*, int)",
    "stage_name": "char*(int)",
    "get_stage_time": "status(context*, int, double*)",
    "get_stage_bytes": "status(context*, int, int64_t*)",
    "count_pairs": "status(context*, int64_t*, int64_t*)",
    "rehearse": "status(context*, int, int)",
    "get_projection": "status(context*, double, double, double*)",
    "bridge_message": "char*()",
    "bridge_fail": "status(status, char*)",
    "bridge_open_ranks": "status(int, int*, int*, int*)",
    "bridge_close_ranks": "void(int)",
    "bridge_watch": "status(int, options*)",
    "bridge_agree": "status(int, status)",
    "bridge_broadcast": "status(int, double*, int)",
    "bridge_context_create": "status(model*, options*, int, context**)",
    "bridge_join": "status(int*)",
    "bridge_connect": "status(int, double)",
    "bridge_lead": "status(int, int*)",
    "bridge_comm_self": "int()",
    "bridge_start_mpi": "status(int*, int*, int*)",
    "bridge_stop_mpi": "void()",
    "bridge_mpi_is_running": "int()",
    "bridge_rank_is_lost": "int()",
}

# The members of each enumeration, from 0.
ENUMERATIONS: dict[str, tuple[str, ...]] = {
    "method": (
        "none",
        "no_cutoff",
        "reaction_field",
        "pme",
    ),
    "mixing": (
        "arithmetic",
        "geometric",
    ),
    "boundary": (
        "periodic",
        "slab",
        "finite_field",
    ),
    "backend": (
        "auto",
        "cpu",
        "cuda",
    ),
    "precision": (
        "mixed",
        "double",
    ),
    "solver": (
        "auto",
        "matrix",
        "cg",
    ),
    "memory": (
        "host",
        "device",
        "pinned",
    ),
    "array": (
        "positions",
        "forces",
        "charges",
        "potentials",
    ),
    "term": (
        "total",
        "lennard_jones",
        "dispersion_correction",
        "coulomb",
        "thomas_fermi",
        "electrode_potential",
        "external_field",
        "gyration",
        "hardness",
        "pair_expressions",
    ),
    "statistic": (
        "evaluations",
        "sorts",
        "list_builds",
        "list_growths",
        "matrix_builds",
        "start_tile_index",
        "num_tile_indices",
        "pme_grid_a",
        "pme_grid_b",
        "pme_grid_c",
        "pme_order",
        "repeats",
        "iterations",
        "compilations",
        "rebalancings",
        "sharing",
        "atoms_loaded",
        "bytes_received",
    ),
    "setting": (
        "cutoff",
        "padding",
        "splitting",
        "slab_vacuum",
        "cg_tolerance",
        "bottom",
        "coulomb_range",
    ),
}

VOLT = 96.48533212331002
COULOMB_CONSTANT = 138.93545764438198

SUCCESS = 0
ERROR_ARGUMENT = 1
ERROR_MODEL = 2
ERROR_FILE = 3
ERROR_UNSUPPORTED = 4
ERROR_GEOMETRY = 5
ERROR_SINGULAR = 6
ERROR_MEMORY = 7
ERROR_DEVICE = 8
ERROR_COMMUNICATION = 9
ERROR_CONVERGENCE = 10

INTACT = 0
BROKEN = 1
BROKEN_REPORTING = 2

PAIR_COULOMB = 1
PAIR_LENNARD_JONES = 2

OPTION_NAME = 0
OPTION_KEYWORD = 1
OPTION_PLACEHOLDER = 2
OPTION_VALUES = 3
OPTION_UNIT = 4
OPTION_HELP = 5

ANY_GPU = -1
CURRENT_GPU = -2

EVERY_RANK = 0
ONE_PER_GPU = -1

SHARE_NOTHING = 0
SHARE_SOLVE = 1
SHARE_GRID = 2
SHARE_AUTO = 4

DOUBLE = 0
FLOAT = 1
FIXED_POINT = 2

OVERWRITE = 0
ADD = 1

FORCES = 1
ENERGY = 2
NO_ELECTRODE_FORCES = 4
POTENTIALS = 8
VIRIAL = 16
CHARGE_POSITIONS = 32
IN_STREAM = 64
ATOM_ENERGIES = 128
ATOM_VIRIALS = 256
