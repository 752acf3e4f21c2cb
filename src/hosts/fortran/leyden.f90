! The one module that hosts use. Names, units and meanings are those of leyden.h, except that
! atoms, types, electrodes, groups, expressions and parameters are numbered from 1.
module leyden
    use leyden_building
    use leyden_constants
    use leyden_contexts
    use leyden_expressions
    use leyden_handles, only: leyden_context, leyden_model
    use leyden_models
    use leyden_results
    use leyden_status, only: leyden_error_message
    use leyden_wrappers
    implicit none
end module
