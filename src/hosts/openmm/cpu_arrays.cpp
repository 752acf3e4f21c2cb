// The Reference and CPU platforms, whose positions and forces are doubles in the System's order.
#include "platform_arrays.h"

#include <openmm/internal/ContextImpl.h>
#include <openmm/reference/ReferencePlatform.h>

#include <numeric>

namespace leyden_openmm
{
namespace
{

using PlatformData = OpenMM::ReferencePlatform::PlatformData;

static_assert(sizeof(OpenMM::Vec3) == 3 * sizeof(double), "Vec3s must be leyden's dense doubles");

class CpuArrays : public PlatformArrays
{
  public:
    explicit CpuArrays(OpenMM::ContextImpl &context)
        : data_(*static_cast<PlatformData *>(context.getPlatformData())),
          is_double_(context.getPlatform().supportsDoublePrecision())
    {
    }

    void set_default_options(leyden_options *options) const override
    {
        check(leyden_options_set_backend(options, LEYDEN_BACKEND_CPU));
        if (leyden_service_size() == 0) // several workers divide the cores among themselves
            check(leyden_options_set_threads(options, data_.threads.getNumThreads()));
        if (is_double_)
            check(leyden_options_set_precision(options, LEYDEN_PRECISION_DOUBLE));
    }

    void attach(leyden_context *context) override
    {
        context_ = context;
        std::vector<int> ids(data_.numParticles);
        std::iota(ids.begin(), ids.end(), 0);
        check(leyden_set_local_atoms(context, data_.numParticles, ids.data()));
        check(leyden_set_force_mode(context, LEYDEN_ADD));
    }

    double contribute(const double box[9], int request) override
    {
        evaluate(box, request);
        if (request & LEYDEN_FORCES)
            check(leyden_get_forces(context_, data_.forces->data()));
        return energy_if_requested(context_, request);
    }

    void evaluate(const double box[9], int request) override
    {
        check(leyden_evaluate(context_, box, data_.positions->data(), request));
    }

  private:
    PlatformData &data_;
    const bool is_double_;
    leyden_context *context_ = nullptr;
};

} // namespace

std::unique_ptr<PlatformArrays> make_cpu_arrays(OpenMM::ContextImpl &context)
{
    return std::make_unique<CpuArrays>(context);
}

} // namespace leyden_openmm
