// An evaluation begins among OpenMM's forces and ends after them, so that their kernels overlap.
#include "device_arrays.h"

#include <openmm/Force.h>
#include <openmm/System.h>

#include <algorithm>
#include <cstring>
#include <utility>

using namespace OpenMM;

namespace leyden_openmm
{

class DeviceArrays::Ending : public ComputeContext::ForcePostComputation
{
  public:
    explicit Ending(DeviceArrays &arrays) : arrays_(arrays)
    {
    }
    double computeForceAndEnergy(bool, bool, int) override
    {
        return arrays_.end_evaluation();
    }

  private:
    DeviceArrays &arrays_;
};

DeviceArrays::DeviceArrays(const System &system, ComputeContext &device)
    : system_(system), device_(device)
{
}

std::string DeviceArrays::refusal() const
{
    return device_.getNumContexts() == 1
               ? ""
               : "the Context has several devices; leyden takes one for each rank of an MPI job";
}

void DeviceArrays::set_default_options(leyden_options *options) const
{
    if (device_.getUseDoublePrecision())
        check(leyden_options_set_precision(options, LEYDEN_PRECISION_DOUBLE));
}

void DeviceArrays::enter_device()
{
    device_.pushAsCurrent();
}

void DeviceArrays::leave_device()
{
    device_.popAsCurrent();
}

// ---- The order of atoms ----

// OpenMM wraps molecules into the box, which keeps the digits of float positions, only if some
// interaction has a cutoff. This one has no kernel and no neighbour list. Its force group is
// unused, because the interactions of one group must share their cutoff.
void DeviceArrays::keep_atoms_wrapped(double cutoff)
{
    unsigned used_groups = 0;
    for (int i = 0; i < system_.getNumForces(); i++)
        used_groups |= 1U << system_.getForce(i).getForceGroup();
    for (int group = 30; group >= 0; group--) {
        if (used_groups & 1U << group)
            continue;
        wrapping_cutoff_ = cutoff / 2;
        device_.getNonbondedUtilities().addInteraction(true, true, false, wrapping_cutoff_, {}, "",
                                                       group, false, true);
        return;
    }
}

// OpenMM wraps while it sorts the atoms, on the CPU and 250 steps after it last did. Only its own
// pair forces gain from the order, and any of them shows in the longest cutoff. Without one, the
// count of steps is held back but for the end of each period. That depends on the step alone, so a
// run from a checkpoint sorts when the first run did.
void DeviceArrays::postpone_reordering()
{
    constexpr int period = 10000, free_steps = 300, held_at = 100;
    const int steps = device_.getStepsSinceReorder();
    if (steps >= held_at && steps < 2 * held_at &&
        device_.getStepCount() % period < period - free_steps &&
        device_.getNonbondedUtilities().getMaxCutoffDistance() == wrapping_cutoff_)
        device_.setStepsSinceReorder(0);
}

// New positions, checkpoints and barostats change the cell offsets and tell no one, so the only way
// to know is to compare.
void DeviceArrays::follow_order()
{
    const int count = device_.getNumAtoms();
    const std::vector<mm_int4> &offsets = device_.getPosCellOffsets();
    const bool has_new_order = order_ != device_.getAtomIndex();
    if (!has_new_order &&
        std::memcmp(offsets.data(), cell_offsets_.data(), count * sizeof(mm_int4)) == 0)
        return;

    order_.clear(); // stays so if a call fails
    if (has_new_order) {
        check(leyden_set_local_atoms(context_, count, device_.getAtomIndex().data()));
        check(leyden_bind_forces(context_,
                                 address_for_leyden(device_.getLongForceBuffer(), forces_)));
        if (device_.getUseMixedPrecision())
            check(leyden_bind_corrections(
                context_, address_for_leyden(device_.getPosqCorrection(), corrections_)));
    }
    std::vector<int> images;
    images.reserve(3 * offsets.size());
    for (const mm_int4 &offset : offsets)
        images.insert(images.end(), {-offset.x, -offset.y, -offset.z});
    const bool is_wrapped = std::any_of(images.begin(), images.end(), [](int n) { return n != 0; });
    check(leyden_set_images(context_, is_wrapped ? images.data() : nullptr));
    order_ = device_.getAtomIndex();
    cell_offsets_ = offsets;
}

int DeviceArrays::particle_at(int index) const
{
    return order_[index];
}

// ---- The arrays ----

// OpenMM has not allocated its forces yet, so they are bound with the first order.
void DeviceArrays::attach(leyden_context *context)
{
    context_ = context;
    order_.clear();
    shares_device_ = share_device(context);
    const leyden_memory memory = shares_device_ ? LEYDEN_MEMORY_DEVICE : LEYDEN_MEMORY_HOST;
    const leyden_type real = device_.getUseDoublePrecision() ? LEYDEN_DOUBLE : LEYDEN_FLOAT;
    check(leyden_describe_array(context, LEYDEN_ARRAY_POSITIONS, real, memory, 4, 1));
    check(leyden_describe_array(context, LEYDEN_ARRAY_FORCES, LEYDEN_FIXED_POINT, memory, 1,
                                device_.getPaddedNumAtoms()));
    check(leyden_set_force_mode(context, LEYDEN_ADD));
}

void *DeviceArrays::address_for_leyden(ArrayInterface &array, Copy &copy)
{
    if (shares_device_)
        return device_address(array);
    copy.resize(array.getSize() * array.getElementSize() / sizeof(Copy::value_type));
    return copy.data();
}

void *DeviceArrays::present_positions()
{
    follow_order();
    void *positions = address_for_leyden(device_.getPosq(), positions_);
    if (!shares_device_) {
        device_.getPosq().download(positions);
        if (device_.getUseMixedPrecision())
            device_.getPosqCorrection().download(corrections_.data());
    }
    return positions;
}

// ---- Evaluations ----

void DeviceArrays::evaluate(const double box[9], int request)
{
    check(leyden_evaluate(context_, box, present_positions(), request));
}

double DeviceArrays::contribute(const double box[9], int request)
{
    // Added this late, it follows those with which OpenMM's forces join their other streams. No
    // kernel of theirs then adds to the forces while leyden does.
    if (!std::exchange(has_ending_, true))
        device_.addPostComputation(new Ending(*this)); // the device owns it
    postpone_reordering();
    const int order_of_work = request & LEYDEN_FORCES ? LEYDEN_IN_STREAM : 0;
    check(leyden_evaluate_begin(context_, box, present_positions(), request | order_of_work));
    open_request_ = request;
    return 0;
}

double DeviceArrays::end_evaluation()
{
    if (!open_request_)
        return 0;
    const int request = *std::exchange(open_request_, std::nullopt);
    const OnDevice on_device(*this);
    const bool copies_forces = !shares_device_ && (request & LEYDEN_FORCES);
    if (copies_forces)
        device_.getLongForceBuffer().download(forces_.data());
    check(leyden_evaluate_end(context_));
    if (copies_forces)
        device_.getLongForceBuffer().upload(static_cast<const void *>(forces_.data()));
    return energy_if_requested(context_, request);
}

// Its forces may land among those of a new computation, which OpenMM must then repeat.
void DeviceArrays::abandon_evaluation()
{
    if (!std::exchange(open_request_, std::nullopt))
        return;
    leyden_evaluate_end(context_);
    device_.setForcesValid(false);
}

} // namespace leyden_openmm
