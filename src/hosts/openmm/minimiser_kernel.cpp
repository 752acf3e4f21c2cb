// Minimises with leyden's forces, after some iterations with OpenMM's if atoms overlap.
#include "minimiser_kernel.h"

#include "library.h"

#include <openmm/ConstantPotentialForce.h>
#include <openmm/Context.h>
#include <openmm/VerletIntegrator.h>
#include <openmm/internal/ContextImpl.h>
#include <openmm/serialization/XmlSerializer.h>

using namespace OpenMM;

namespace leyden_openmm
{
namespace
{

// Of the first and the last round of parting. Each round has twice those of the one before.
constexpr int fewest_iterations = 25, most_iterations = 400;

thread_local bool is_parting = false;

struct Parting {
    Parting()
    {
        is_parting = true;
    }
    ~Parting()
    {
        is_parting = false;
    }
};

// OpenMM's matrix can take hours to build, and rough charges will do here.
std::unique_ptr<System> copy_with_quick_solver(const System &original)
{
    std::unique_ptr<System> system(XmlSerializer::clone(original));
    for (int i = 0; i < system->getNumForces(); i++)
        if (auto *force = dynamic_cast<ConstantPotentialForce *>(&system->getForce(i))) {
            force->setConstantPotentialMethod(ConstantPotentialForce::CG);
            force->setCGErrorTolerance(1);
        }
    return system;
}

// Devices sum in integers too, so this is done on the CPU.
Platform &platform_without_overflow()
{
    for (int i = 0; i < Platform::getNumPlatforms(); i++)
        if (Platform::getPlatform(i).getName() == "CPU")
            return Platform::getPlatform(i);
    return Platform::getPlatformByName("Reference");
}

std::vector<Vec3> parted_positions(ContextImpl &context, const State &start, double tolerance,
                                   int iterations)
{
    const Parting parting;
    const std::unique_ptr<System> system = copy_with_quick_solver(context.getSystem());
    VerletIntegrator integrator(1);
    integrator.setIntegrationForceGroups(context.getIntegrator().getIntegrationForceGroups());
    integrator.setConstraintTolerance(context.getIntegrator().getConstraintTolerance());
    Context twin(*system, integrator, platform_without_overflow());
    twin.setState(start);
    LocalEnergyMinimizer::minimize(twin, tolerance, iterations);
    return twin.getState(State::Positions).getPositions();
}

} // namespace

bool MinimiserKernel::needs_stock_kernels()
{
    return is_parting;
}

void MinimiserKernel::initialize(const System &system)
{
    stock_.getAs<MinimizeKernel>().initialize(system);
}

void MinimiserKernel::execute(ContextImpl &context, double tolerance, int max_iterations,
                              MinimizationReporter *reporter)
{
    for (int iterations = fewest_iterations;; iterations *= 2) {
        const State start = context.getOwner().getState(State::Positions | State::Parameters);
        try {
            stock_.getAs<MinimizeKernel>().execute(context, tolerance, max_iterations, reporter);
            return;
        } catch (const Error &error) {
            if (error.status != LEYDEN_ERROR_GEOMETRY || iterations > most_iterations)
                throw;
            tell_user("OpenMM's own kernels minimise for " + std::to_string(iterations) +
                      " iterations first: " + error.reason);
        }
        context.setPositions(parted_positions(context, start, tolerance, iterations));
    }
}

} // namespace leyden_openmm
