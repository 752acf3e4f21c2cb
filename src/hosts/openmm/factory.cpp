// The kernel factory that stands in front of a platform's own.
#include "factory.h"

#include "force_kernels.h"
#include "minimiser_kernel.h"
#include "state_kernel.h"

#include <openmm/internal/ATMForceImpl.h>
#include <openmm/internal/CustomCVForceImpl.h>

#include <mutex>

using namespace OpenMM;

namespace leyden_openmm
{
namespace
{

std::mutex registry_lock; // for the three below
bool has_left_job = false;
std::optional<Settings> present_settings;
std::map<const ContextImpl *, std::weak_ptr<Coupling>> couplings;

std::shared_ptr<Coupling> find_coupling(const ContextImpl &context)
{
    const std::lock_guard<std::mutex> guard(registry_lock);
    const auto found = couplings.find(&context);
    return found == couplings.end() ? nullptr : found->second.lock();
}

template <typename Outer> bool has_member(const ForceImpl *force, const void *member)
{
    const auto *outer = dynamic_cast<const Outer *>(force);
    const std::less<const void *> before;
    return outer && !before(member, outer) && before(member, outer + 1);
}

// OpenMM does not mark an inner Context, but its System is a member of the force that made it.
bool is_inner_context(const ContextImpl &context)
{
    for (const auto &[outer, coupling] : couplings)
        for (const ForceImpl *force : outer->getForceImpls())
            if (has_member<CustomCVForceImpl>(force, &context.getSystem()) ||
                has_member<ATMForceImpl>(force, &context.getSystem()))
                return true;
    return false;
}

std::string find_refusal(const ContextImpl &context)
{
    if (has_left_job)
        return "this process was forked from a job of several ranks";
    // The outer Context wraps the atoms, and an inner one never learns of it.
    return is_inner_context(context) ? "it is inside a CustomCVForce or an ATMForce" : "";
}

class Factory : public KernelFactory
{
  public:
    Factory(std::unique_ptr<KernelFactory> stock, ArraysMaker make_arrays)
        : stock_(std::move(stock)), make_arrays_(make_arrays)
    {
    }

    KernelImpl *createKernelImpl(std::string name, const Platform &platform,
                                 ContextImpl &context) const override
    {
        KernelImpl *kernel = nullptr;
        if (name == StateKernel::Name())
            kernel = create_state_kernel(platform, context);
        else if (name == MinimiserKernel::Name())
            kernel = create_minimiser_kernel(platform, context);
        else if (name == NonbondedKernel::Name())
            kernel = create_force_kernel<NonbondedKernel>(platform, context);
        else if (name == ConstantPotentialKernel::Name())
            kernel = create_force_kernel<ConstantPotentialKernel>(platform, context);
        else
            kernel = create_force_kernel<CustomNonbondedKernel>(platform, context);
        return kernel ? kernel : stock_->createKernelImpl(name, platform, context);
    }

  private:
    KernelImpl *create_state_kernel(const Platform &platform, ContextImpl &context) const;

    KernelImpl *create_minimiser_kernel(const Platform &platform, ContextImpl &context) const
    {
        const std::shared_ptr<Coupling> coupling = find_coupling(context);
        if (!coupling || coupling->taken().empty())
            return nullptr;
        return new MinimiserKernel(
            platform, stock_->createKernelImpl(MinimiserKernel::Name(), platform, context));
    }

    template <typename Own>
    static KernelImpl *create_force_kernel(const Platform &platform, const ContextImpl &context)
    {
        const std::shared_ptr<Coupling> coupling = find_coupling(context);
        for (const Force *force : coupling ? coupling->taken() : ForceList())
            if (dynamic_cast<const typename Own::Force *>(force))
                return new Own(platform, coupling);
        return nullptr;
    }

    const std::unique_ptr<KernelFactory> stock_;
    const ArraysMaker make_arrays_;
};

KernelImpl *Factory::create_state_kernel(const Platform &platform, ContextImpl &context) const
{
    std::unique_lock<std::mutex> guard(registry_lock);
    if (!present_settings || MinimiserKernel::needs_stock_kernels())
        return nullptr;
    Settings settings = *present_settings;
    const std::string refusal = find_refusal(context);
    guard.unlock();

    const auto forget = [key = &context](Coupling *coupling) {
        delete coupling;
        const std::lock_guard<std::mutex> forgetting(registry_lock);
        couplings.erase(key);
    };
    const std::shared_ptr<Coupling> coupling(
        new Coupling(context, make_arrays_(context), std::move(settings), refusal), forget);
    const Kernel stock(stock_->createKernelImpl(StateKernel::Name(), platform, context));
    guard.lock();
    couplings[&context] = coupling;
    guard.unlock();
    return new StateKernel(platform, stock, coupling);
}

// Only a Force may ask a Context for its inside.
struct ContextOpener : Force {
    using Force::getContextImpl;
    ForceImpl *createImpl() const override
    {
        return nullptr;
    }
};

} // namespace

void serve_platform(const std::string &name, std::unique_ptr<KernelFactory> stock,
                    ArraysMaker make_arrays)
{
    Platform &platform = Platform::getPlatformByName(name);
    auto *factory = new Factory(std::move(stock), make_arrays); // the platform owns it
    for (const std::string &kernel :
         {StateKernel::Name(), MinimiserKernel::Name(), NonbondedKernel::Name(),
          ConstantPotentialKernel::Name(), CustomNonbondedKernel::Name()})
        platform.registerKernelFactory(kernel, factory);
} // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)

void use_for_new_contexts(std::optional<Settings> settings)
{
    const std::lock_guard<std::mutex> guard(registry_lock);
    present_settings = std::move(settings);
}

void leave_job()
{
    const std::lock_guard<std::mutex> guard(registry_lock);
    has_left_job = true;
}

std::shared_ptr<Coupling> coupling_of(Context &context)
{
    return find_coupling(ContextOpener().getContextImpl(context));
}

void close_all_couplings()
{
    std::unique_lock<std::mutex> guard(registry_lock);
    present_settings.reset();
    const auto open = couplings;
    guard.unlock();
    for (const auto &[context, weak] : open)
        if (const std::shared_ptr<Coupling> coupling = weak.lock())
            coupling->close();
}

} // namespace leyden_openmm
