// The pairs that tiles leave out.
#include "cuda/accumulate.cuh"
#include "cuda/precise_operations.cuh"
#include "physics/bounds.h"
#include "physics/exceptions.h"

namespace PRECISION_NAMESPACE
{

struct exception_work {
    atom_arrays atoms;
    double_box box;
    real_law law;
    exception_arrays exceptions;
    index_range range;
    bool with_energy, with_virial;
    potential_pairs pairs;
};

// A multiprocessor of architecture 75 holds 1024 threads, and those of the others at least 1536.
#if LEYDEN_DOUBLE_PAIRS || __CUDA_ARCH__ == 750
constexpr int RESIDENT_BLOCKS = 4;
#else
constexpr int RESIDENT_BLOCKS = 6;
#endif

// A thread owns one pair.
// The bounds keep the virial from costing the forces a block of occupancy.
__global__ static void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    add_exception_forces(const __grid_constant__ exception_work work)
{
    const atom_arrays &atoms = work.atoms;
    const int64_t index = work.range.begin + thread_index();
    const exception_pair pair =
        index < work.range.end ? work.exceptions.pairs[index] : exception_pair();
    const bool has_pair = pair.first != pair.second;
    const int first = atoms.slot_of[pair.first], second = atoms.slot_of[pair.second];
    exception_result result = {};
    if (has_pair)
        result = exception_terms(&atoms, &work.box, &work.law, &work.exceptions, pair);
    if (work.with_energy) {
        const double coulomb[] = {result.coulomb}, lennard_jones[] = {result.lennard_jones};
        add_warp_terms(atoms.totals, &atoms.totals->sums[SUM_COULOMB], coulomb);
        add_warp_terms(atoms.totals, &atoms.totals->sums[SUM_LENNARD_JONES], lennard_jones);
    }
    if (work.with_virial) {
        virial_sum virial = {};
        if (has_pair)
            add_exception_virial(&virial, &atoms, &work.box, &work.exceptions, pair, &result);
        add_warp_terms(atoms.totals, atoms.totals->virial, virial.components);
    }
    if (result.is_distant && is_split(&atoms, &work.box, &work.law, pair))
        atoms.totals->split_pairs = 1;
    const real3 force = result.force;
    add_force(atoms, first, force.x, force.y, force.z);
    add_force(atoms, second, -force.x, -force.y, -force.z);
}

// A thread owns one pair.
__global__ static void add_exception_potentials(const __grid_constant__ exception_work work)
{
    const int64_t index = work.range.begin + thread_index();
    if (index >= work.range.end)
        return;
    const exception_pair pair = work.exceptions.pairs[index];
    for (int way = 0; way < 2; way++) {
        const exception_pair ordered = way ? reversed_pair(pair) : pair;
        add_potential(work.atoms, work.atoms.slot_of[ordered.first],
                      exception_potential(&work.atoms, &work.box, &work.law, &work.exceptions,
                                          ordered, work.pairs));
    }
}

static void run(void (*kernel)(exception_work), void *opaque, const tile_pass *pass,
                const exception_arrays *exceptions, index_range range, potential_pairs pairs)
{
    const exception_work work = {*pass->atoms, *pass->box,        round_law(pass->law), *exceptions,
                                 range,        pass->with_energy, pass->with_virial,    pairs};
    launch_each(state_of(opaque), kernel, range.end - range.begin, work);
}

void exception_forces(void *opaque, const tile_pass *pass, const exception_arrays *exceptions,
                      index_range range)
{
    run(add_exception_forces, opaque, pass, exceptions, range, AMONG_ALL);
}

void exception_potentials(void *opaque, const tile_pass *pass, const exception_arrays *exceptions,
                          index_range range, potential_pairs pairs)
{
    run(add_exception_potentials, opaque, pass, exceptions, range, pairs);
}

} // namespace PRECISION_NAMESPACE
