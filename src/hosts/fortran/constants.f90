! Generated from leyden.h and bridge.h by tests/hosts/bindings/generate.py. Do not edit.
module leyden_constants
    use, intrinsic :: iso_c_binding, only: c_double
    implicit none
    private :: c_double

    real(c_double), parameter :: LEYDEN_VOLT = 96.48533212331002_c_double
    real(c_double), parameter :: LEYDEN_COULOMB_CONSTANT = 138.93545764438198_c_double

    integer, parameter :: LEYDEN_SUCCESS = 0
    integer, parameter :: LEYDEN_ERROR_ARGUMENT = 1
    integer, parameter :: LEYDEN_ERROR_MODEL = 2
    integer, parameter :: LEYDEN_ERROR_FILE = 3
    integer, parameter :: LEYDEN_ERROR_UNSUPPORTED = 4
    integer, parameter :: LEYDEN_ERROR_GEOMETRY = 5
    integer, parameter :: LEYDEN_ERROR_SINGULAR = 6
    integer, parameter :: LEYDEN_ERROR_MEMORY = 7
    integer, parameter :: LEYDEN_ERROR_DEVICE = 8
    integer, parameter :: LEYDEN_ERROR_COMMUNICATION = 9
    integer, parameter :: LEYDEN_ERROR_CONVERGENCE = 10

    integer, parameter :: LEYDEN_INTACT = 0
    integer, parameter :: LEYDEN_BROKEN = 1
    integer, parameter :: LEYDEN_BROKEN_REPORTING = 2

    integer, parameter :: LEYDEN_METHOD_NONE = 0
    integer, parameter :: LEYDEN_METHOD_NO_CUTOFF = 1
    integer, parameter :: LEYDEN_METHOD_REACTION_FIELD = 2
    integer, parameter :: LEYDEN_METHOD_PME = 3

    integer, parameter :: LEYDEN_PAIR_COULOMB = 1
    integer, parameter :: LEYDEN_PAIR_LENNARD_JONES = 2

    integer, parameter :: LEYDEN_MIXING_ARITHMETIC = 0
    integer, parameter :: LEYDEN_MIXING_GEOMETRIC = 1

    integer, parameter :: LEYDEN_BOUNDARY_PERIODIC = 0
    integer, parameter :: LEYDEN_BOUNDARY_SLAB = 1
    integer, parameter :: LEYDEN_BOUNDARY_FINITE_FIELD = 2

    integer, parameter :: LEYDEN_BACKEND_AUTO = 0
    integer, parameter :: LEYDEN_BACKEND_CPU = 1
    integer, parameter :: LEYDEN_BACKEND_CUDA = 2

    integer, parameter :: LEYDEN_PRECISION_MIXED = 0
    integer, parameter :: LEYDEN_PRECISION_DOUBLE = 1

    integer, parameter :: LEYDEN_SOLVER_AUTO = 0
    integer, parameter :: LEYDEN_SOLVER_MATRIX = 1
    integer, parameter :: LEYDEN_SOLVER_CG = 2

    integer, parameter :: LEYDEN_OPTION_NAME = 0
    integer, parameter :: LEYDEN_OPTION_KEYWORD = 1
    integer, parameter :: LEYDEN_OPTION_PLACEHOLDER = 2
    integer, parameter :: LEYDEN_OPTION_VALUES = 3
    integer, parameter :: LEYDEN_OPTION_UNIT = 4
    integer, parameter :: LEYDEN_OPTION_HELP = 5

    integer, parameter :: LEYDEN_ANY_GPU = -1
    integer, parameter :: LEYDEN_CURRENT_GPU = -2

    integer, parameter :: LEYDEN_EVERY_RANK = 0
    integer, parameter :: LEYDEN_ONE_PER_GPU = -1

    integer, parameter :: LEYDEN_SHARE_NOTHING = 0
    integer, parameter :: LEYDEN_SHARE_SOLVE = 1
    integer, parameter :: LEYDEN_SHARE_GRID = 2
    integer, parameter :: LEYDEN_SHARE_AUTO = 4

    integer, parameter :: LEYDEN_MEMORY_HOST = 0
    integer, parameter :: LEYDEN_MEMORY_DEVICE = 1
    integer, parameter :: LEYDEN_MEMORY_PINNED = 2

    integer, parameter :: LEYDEN_DOUBLE = 0
    integer, parameter :: LEYDEN_FLOAT = 1
    integer, parameter :: LEYDEN_FIXED_POINT = 2

    integer, parameter :: LEYDEN_OVERWRITE = 0
    integer, parameter :: LEYDEN_ADD = 1

    integer, parameter :: LEYDEN_ARRAY_POSITIONS = 0
    integer, parameter :: LEYDEN_ARRAY_FORCES = 1
    integer, parameter :: LEYDEN_ARRAY_CHARGES = 2
    integer, parameter :: LEYDEN_ARRAY_POTENTIALS = 3

    integer, parameter :: LEYDEN_FORCES = 1
    integer, parameter :: LEYDEN_ENERGY = 2
    integer, parameter :: LEYDEN_NO_ELECTRODE_FORCES = 4
    integer, parameter :: LEYDEN_POTENTIALS = 8
    integer, parameter :: LEYDEN_VIRIAL = 16
    integer, parameter :: LEYDEN_CHARGE_POSITIONS = 32
    integer, parameter :: LEYDEN_IN_STREAM = 64
    integer, parameter :: LEYDEN_ATOM_ENERGIES = 128
    integer, parameter :: LEYDEN_ATOM_VIRIALS = 256

    integer, parameter :: LEYDEN_TERM_TOTAL = 0
    integer, parameter :: LEYDEN_TERM_LENNARD_JONES = 1
    integer, parameter :: LEYDEN_TERM_DISPERSION_CORRECTION = 2
    integer, parameter :: LEYDEN_TERM_COULOMB = 3
    integer, parameter :: LEYDEN_TERM_THOMAS_FERMI = 4
    integer, parameter :: LEYDEN_TERM_ELECTRODE_POTENTIAL = 5
    integer, parameter :: LEYDEN_TERM_EXTERNAL_FIELD = 6
    integer, parameter :: LEYDEN_TERM_GYRATION = 7
    integer, parameter :: LEYDEN_TERM_HARDNESS = 8
    integer, parameter :: LEYDEN_TERM_PAIR_EXPRESSIONS = 9

    integer, parameter :: LEYDEN_STATISTIC_EVALUATIONS = 0
    integer, parameter :: LEYDEN_STATISTIC_SORTS = 1
    integer, parameter :: LEYDEN_STATISTIC_LIST_BUILDS = 2
    integer, parameter :: LEYDEN_STATISTIC_LIST_GROWTHS = 3
    integer, parameter :: LEYDEN_STATISTIC_MATRIX_BUILDS = 4
    integer, parameter :: LEYDEN_STATISTIC_START_TILE_INDEX = 5
    integer, parameter :: LEYDEN_STATISTIC_NUM_TILE_INDICES = 6
    integer, parameter :: LEYDEN_STATISTIC_PME_GRID_A = 7
    integer, parameter :: LEYDEN_STATISTIC_PME_GRID_B = 8
    integer, parameter :: LEYDEN_STATISTIC_PME_GRID_C = 9
    integer, parameter :: LEYDEN_STATISTIC_PME_ORDER = 10
    integer, parameter :: LEYDEN_STATISTIC_REPEATS = 11
    integer, parameter :: LEYDEN_STATISTIC_ITERATIONS = 12
    integer, parameter :: LEYDEN_STATISTIC_COMPILATIONS = 13
    integer, parameter :: LEYDEN_STATISTIC_REBALANCINGS = 14
    integer, parameter :: LEYDEN_STATISTIC_SHARING = 15
    integer, parameter :: LEYDEN_STATISTIC_ATOMS_LOADED = 16
    integer, parameter :: LEYDEN_STATISTIC_BYTES_RECEIVED = 17

    integer, parameter :: LEYDEN_SETTING_CUTOFF = 0
    integer, parameter :: LEYDEN_SETTING_PADDING = 1
    integer, parameter :: LEYDEN_SETTING_SPLITTING = 2
    integer, parameter :: LEYDEN_SETTING_SLAB_VACUUM = 3
    integer, parameter :: LEYDEN_SETTING_CG_TOLERANCE = 4
    integer, parameter :: LEYDEN_SETTING_BOTTOM = 5
    integer, parameter :: LEYDEN_SETTING_COULOMB_RANGE = 6
end module
