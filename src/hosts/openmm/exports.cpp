// The functions that leyden.openmm calls through ctypes. One that can fail returns a leyden_status,
// and leyden_openmm_message() names the cause.
#include "factory.h"

#include <omp.h>
#include <openmm/reference/ReferenceKernelFactory.h>

using namespace leyden_openmm;

namespace
{

thread_local std::string latest_message;
thread_local Settings draft; // of the next leyden_openmm_enable()

template <typename Work>
leyden_status with_coupling(OpenMM::Context *context, const Work &work) noexcept
{
    try {
        const std::shared_ptr<Coupling> coupling = coupling_of(*context);
        if (!coupling)
            throw Error("this Context was made while leyden was not enabled");
        work(*coupling);
        return LEYDEN_SUCCESS;
    } catch (const Error &error) {
        latest_message = error.reason;
        return error.status;
    } catch (const std::exception &error) {
        latest_message = error.what();
        return LEYDEN_ERROR_DEVICE;
    }
}

} // namespace

extern "C" {

const char *leyden_openmm_message()
{
    return latest_message.c_str();
}

// Each other platform has such a function in a module of its own.
void leyden_openmm_serve_reference()
{
    serve_platform("Reference", std::make_unique<OpenMM::ReferenceKernelFactory>(),
                   make_cpu_arrays);
}

// ---- Settings: a draft is begun, filled, and then enabled ----

void leyden_openmm_begin_settings()
{
    draft = Settings();
}

void leyden_openmm_set_text_option(const char *name, const char *text)
{
    draft.text_options[name] = text;
}

void leyden_openmm_set_number_option(const char *name, double value)
{
    draft.number_options[name] = value;
}

void leyden_openmm_set_boundary(leyden_boundary boundary)
{
    draft.extras.boundary = boundary;
}

void leyden_openmm_hold_charge(int electrode, double charge)
{
    draft.extras.held_charges[electrode] = charge;
}

void leyden_openmm_set_thermopotentiostat(double temperature, double time_constant,
                                          const uint64_t *seed)
{
    draft.extras.thermopotentiostat = {temperature, time_constant,
                                       seed ? std::optional(*seed) : std::nullopt};
}

void leyden_openmm_enable()
{
    use_for_new_contexts(draft);
}

void leyden_openmm_disable()
{
    use_for_new_contexts(std::nullopt);
}

void leyden_openmm_close()
{
    close_all_couplings();
}

// ---- Forks ----

// A child would wait for ever for OpenMP threads that only its parent has. This ends them, and each
// process starts its own when it next needs them.
void leyden_openmm_prepare_fork()
{
    omp_pause_resource(omp_pause_soft, omp_get_initial_device());
}

void leyden_openmm_leave_job()
{
    leave_job();
}

// ---- One Context ----

int leyden_openmm_is_active(OpenMM::Context *context)
{
    const std::shared_ptr<Coupling> coupling = coupling_of(*context);
    return coupling && !coupling->taken().empty();
}

int leyden_openmm_num_electrodes(OpenMM::Context *context)
{
    const std::shared_ptr<Coupling> coupling = coupling_of(*context);
    return coupling ? coupling->num_electrodes() : 0;
}

// Evaluates at the present positions. Each array has an entry for each electrode.
leyden_status leyden_openmm_get_electrodes(OpenMM::Context *context, double *charges,
                                           double *potentials, double *energy)
{
    return with_coupling(context, [&](Coupling &coupling) {
        leyden_context *results = coupling.evaluate(LEYDEN_ENERGY);
        for (int i = 0; i < coupling.num_electrodes(); i++)
            check(leyden_get_electrode(results, i, &charges[i], &potentials[i]));
        check(leyden_get_energy(results, LEYDEN_TERM_TOTAL, energy));
    });
}

leyden_status leyden_openmm_set_electrode_charge(OpenMM::Context *context, int electrode,
                                                 double charge)
{
    return with_coupling(
        context, [&](Coupling &coupling) { coupling.set_electrode_charge(electrode, charge); });
}

leyden_status leyden_openmm_get_statistic(OpenMM::Context *context, leyden_statistic statistic,
                                          int64_t *value)
{
    return with_coupling(context, [&](Coupling &coupling) {
        check(leyden_get_statistic(coupling.context(), statistic, value));
    });
}

} // extern "C"
