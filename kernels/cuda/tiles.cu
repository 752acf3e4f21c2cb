// The tile kernel for the built-in law, and the choice between it and a compiled one.
#include "cuda/tile_kernel.cuh"
#include "cuda/tile_launch.cuh"

namespace PRECISION_NAMESPACE
{

template <typename Law, int Terms, bool Energy, bool Gaussian>
__global__ static void __launch_bounds__(WARP, RESIDENT_BLOCKS<Law, Energy>)
    add_tile_forces(const __grid_constant__ tile_work work)
{
    add_unit_forces<Law, Terms, Energy, Gaussian>(work, nullptr);
}

// Each form has kernels of its own, since one that knows them all runs out of registers.
template <lennard_jones_form Form, int Terms>
static auto choose_kernel(bool with_energy, atom_set rows)
{
    using law = short_range_law<Form, false, 0, false>;
    if (rows == ELECTRODE_ATOMS)
        return with_energy ? add_tile_forces<law, Terms, true, true>
                           : add_tile_forces<law, Terms, false, true>;
    return with_energy ? add_tile_forces<law, Terms, true, false>
                       : add_tile_forces<law, Terms, false, false>;
}

static void launch_expressions(state &s, const tile_pass *pass, atom_set set)
{
    const expression_law *law = pass->law->expressions;
    expression_inputs inputs = {round_uniforms(law->uniforms),
                                static_cast<const real *>(law->on_device.table)};
    for_each_launch(s, pass, set, [&](tile_work work, int blocks) {
        void *arguments[] = {&work, &inputs};
        launch_compiled(s, s.law.functions[set][pass->with_energy], blocks, arguments);
    });
}

void tile_forces(void *opaque, const tile_pass *pass, atom_set set)
{
    if (pass->law->expressions)
        return launch_expressions(state_of(opaque), pass, set);
    with_polynomial(pass->law, [&](auto terms) {
        const auto choose = pass->law->table                     ? choose_kernel<TABULATED, terms()>
                            : pass->law->lennard_jones_is_shaped ? choose_kernel<SHAPED, terms()>
                                                                 : choose_kernel<PLAIN, terms()>;
        launch_units(state_of(opaque), choose(pass->with_energy, set), pass, set);
    });
}

} // namespace PRECISION_NAMESPACE
