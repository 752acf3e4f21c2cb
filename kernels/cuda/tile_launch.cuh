// How the tile kernels are launched: a block for each unit.
#ifndef LEYDEN_CUDA_TILE_LAUNCH_CUH
#define LEYDEN_CUDA_TILE_LAUNCH_CUH

#include "cuda/precise_operations.cuh"
#include "cuda/tile_unit.cuh"

#include <algorithm>

namespace PRECISION_NAMESPACE
{

inline tile_work describe_work(const state &s, const tile_pass *pass, atom_set rows)
{
    return {*pass->atoms,
            round_box(pass->box),
            round_law(pass->law),
            s.list.pools[rows],
            s.list.unit_counts + rows,
            static_cast<const bounds *>(s.list.block_bounds),
            pass->skip_electrode_pairs,
            pass->with_virial,
            true,
            0};
}

// Calls `action` with the law's number of polynomial terms as a compile-time constant.
template <typename Action> void with_polynomial(const pair_law *law, Action action)
{
    if constexpr (!LEYDEN_DOUBLE_PAIRS) {
        if (law->num_terms == SHORT_POLYNOMIAL)
            return action(std::integral_constant<int, SHORT_POLYNOMIAL>());
    }
    action(std::integral_constant<int, LONG_POLYNOMIAL>());
}

// Calls `action` with the work and the number of blocks of each launch for the slice's rows of one
// set.
template <typename Action>
void for_each_launch(state &s, const tile_pass *pass, atom_set set, Action action)
{
    const index_range rows = pass->slice.rows[set];
    if (rows.begin == rows.end)
        return;
    tile_work work = describe_work(s, pass, set);
    if (std::isfinite(pass->law->cutoff))
        return action(work, work.pool.capacity);
    const int64_t end = first_unit_of_row(rows.end), most = 1 << 30;
    work.is_listed = false;
    for (work.first_unit = first_unit_of_row(rows.begin); work.first_unit < end;
         work.first_unit += most)
        action(work, static_cast<int>(std::min(end - work.first_unit, most)));
}

template <typename Kernel, typename... Arguments>
void launch_units(state &s, Kernel kernel, const tile_pass *pass, atom_set set,
                  Arguments... arguments)
{
    for_each_launch(s, pass, set, [&](const tile_work &work, int blocks) {
        launch(s, kernel, blocks, WARP, work, arguments...);
    });
}

} // namespace PRECISION_NAMESPACE

#endif
