// Keeps a leyden context in step with an OpenMM Context.
#include "coupling.h"

#include "selection.h"

using namespace OpenMM;

namespace leyden_openmm
{

// ---- The leyden context ----

// Every leyden context of the plugin is made here.
ContextHandle Coupling::create_context(const leyden_model *model) const
{
    leyden_options *options = nullptr;
    check(leyden_options_create(&options));
    const OptionsHandle owner(options);
    arrays_->set_default_options(options);
    for (const auto &[name, text] : settings_.text_options)
        check(leyden_options_set(options, name.c_str(), text.c_str()));
    for (const auto &[name, value] : settings_.number_options)
        check(leyden_options_set_number(options, name.c_str(), value));
    check(leyden_options_set_warning_handler(
        options, [](const char *message, void *) { tell_user(message); }, nullptr));

    leyden_context *context = nullptr;
    check(leyden_context_create(model, options, MPI_COMM_SELF, &context));
    return ContextHandle(context);
}

void Coupling::adopt(const leyden_model *model, ContextHandle context)
{
    double cutoff = 0;
    if (leyden_model_is_periodic(model))
        check(leyden_get_setting(context.get(), LEYDEN_SETTING_CUTOFF, &cutoff));
    const bool is_slab = leyden_model_boundary(model) == LEYDEN_BOUNDARY_SLAB;
    least_box_ = {2 * cutoff, 2 * cutoff, is_slab ? 0 : 2 * cutoff};
    context_ = std::move(context);
    parameters_.clear();
    for (int i = 0; const char *name = leyden_model_parameter_name(model, i); i++)
        parameters_[name] = leyden_model_parameter(model, i);
    arrays_->attach(context_.get());
}

Coupling::Coupling(ContextImpl &host, std::unique_ptr<PlatformArrays> arrays, Settings settings,
                   bool is_inner_context)
    : host_(host), arrays_(std::move(arrays)), settings_(std::move(settings))
{
    const OnDevice on_device(*arrays_);
    const auto attempt = [this](const ForceList &list, const Extras &extras) {
        auto forces = std::make_unique<PairForces>(host_.getSystem(), list, extras);
        const ModelHandle model = forces->make_model();
        adopt(model.get(), create_context(model.get()));
        forces_ = std::move(forces);
    };
    // The outer Context wraps the atoms, and an inner one never learns of it.
    const std::string refusal =
        is_inner_context ? "it is inside a CustomCVForce or an ATMForce" : arrays_->refusal();
    try {
        select_forces(host.getSystem(), settings_.extras, refusal, attempt);
        if (forces_ && forces_->periodic_cutoff() > 0)
            arrays_->keep_atoms_wrapped(forces_->periodic_cutoff());
    } catch (...) {
        close(); // while the device is still the current one
        throw;
    }
}

Coupling::~Coupling()
{
    close();
}

void Coupling::close()
{
    if (!context_)
        return;
    const OnDevice on_device(*arrays_);
    arrays_->abandon_evaluation();
    context_.reset();
}

leyden_context *Coupling::context() const
{
    if (!context_)
        throw Error(forces_ ? "Python is ending, and leyden has already stopped"
                            : "leyden computes no force of this Context");
    return context_.get();
}

ForceList Coupling::taken() const
{
    return forces_ ? forces_->originals() : ForceList();
}

int Coupling::num_electrodes() const
{
    return forces_ ? forces_->num_electrodes() : 0;
}

// ---- Evaluations ----

std::array<double, 9> Coupling::box() const
{
    Vec3 a, b, c;
    host_.getPeriodicBoxVectors(a, b, c);
    // leyden would sum over the images, but OpenMM refuses such a box, and scripts rely on that.
    if (a[0] < least_box_[0] || b[1] < least_box_[1] || c[2] < least_box_[2])
        throw Error(
            "the periodic box is narrower than twice the cutoff, which OpenMM does not allow",
            LEYDEN_ERROR_GEOMETRY);
    return {a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]};
}

void Coupling::prepare_evaluation()
{
    context();
    arrays_->abandon_evaluation();
    advance_potentiostat();
    if (needs_new_model_) {
        const ModelHandle model = forces_->make_model();
        adopt(model.get(), create_context(model.get()));
        if (carried_charge_)
            check(leyden_set_electrode_charge(context(), 1, *carried_charge_));
        carried_charge_.reset();
        needs_new_model_ = false;
    }
    for (auto &[name, known] : parameters_) {
        const double value = host_.getParameters().at(name);
        if (value != known)
            check(leyden_set_parameter(context(), name.c_str(), value));
        known = value;
    }
    evaluated_step_.reset();
}

// Integrators pass over atoms without mass, so a new step leaves out the forces on frozen
// electrodes. A script sees forces only through complete_forces().
double Coupling::compute(bool include_forces, bool include_energy)
{
    const OnDevice on_device(*arrays_);
    prepare_evaluation();
    const long long step = host_.getStepCount();
    int request = (include_forces ? LEYDEN_FORCES : 0) | (include_energy ? LEYDEN_ENERGY : 0);
    if (request == LEYDEN_FORCES && step != computed_step_ && forces_->electrodes_are_frozen())
        request |= LEYDEN_NO_ELECTRODE_FORCES;
    if (include_forces)
        lacks_electrode_forces_ = request & LEYDEN_NO_ELECTRODE_FORCES;
    computed_step_ = step;
    const double energy = arrays_->contribute(box().data(), request);
    evaluated_step_ = step;
    return energy;
}

void Coupling::complete_forces()
{
    if (!lacks_electrode_forces_)
        return;
    lacks_electrode_forces_ = false;
    computed_step_ = host_.getStepCount();
    host_.calcForcesAndEnergy(true, false, host_.getLastForceGroups());
}

leyden_context *Coupling::evaluate(int request)
{
    const OnDevice on_device(*arrays_);
    prepare_evaluation();
    arrays_->evaluate(box().data(), request);
    evaluated_step_ = host_.getStepCount();
    return context();
}

std::vector<double> Coupling::charges()
{
    const OnDevice on_device(*arrays_);
    const int count = host_.getSystem().getNumParticles();
    std::vector<double> local(count), charges(count);
    check(leyden_get_charges(evaluate(0), local.data()));
    for (int i = 0; i < count; i++)
        charges[arrays_->particle_at(i)] = local[i];
    forces_->restore_fixed_charges(charges);
    return charges;
}

// ---- Changes ----

void Coupling::apply(const Changes &changes)
{
    if (!changes.atoms.empty())
        check(leyden_set_charges(context(), static_cast<int>(changes.atoms.size()),
                                 changes.atoms.data(), changes.charges.data()));
    for (const auto &[electrode, potential] : changes.potentials)
        check(leyden_set_potential(context(), electrode, potential));
    if (const auto &field = changes.field)
        check(
            leyden_set_field(context(), std::array{(*field)[0], (*field)[1], (*field)[2]}.data()));
}

// A new model waits for the next evaluation, since a script often updates several forces in turn.
// An update that fails halfway leaves copies that leyden has not seen, so it needs one too.
void Coupling::update(const std::function<Changes(PairForces &)> &read_changes)
{
    const OnDevice on_device(*arrays_);
    arrays_->abandon_evaluation();
    advance_potentiostat();
    const auto ask_for_new_model = [this] {
        if (!needs_new_model_)
            carried_charge_ = potentiostat_charge();
        needs_new_model_ = true;
    };
    try {
        const Changes changes = read_changes(*forces_);
        if (changes.need_new_model || needs_new_model_)
            ask_for_new_model();
        else
            apply(changes);
    } catch (const Error &) {
        ask_for_new_model();
        throw;
    }
}

void Coupling::set_electrode_charge(int electrode, double charge)
{
    const OnDevice on_device(*arrays_);
    arrays_->abandon_evaluation();
    if (needs_new_model_)
        prepare_evaluation();
    advance_potentiostat();
    check(leyden_set_electrode_charge(context(), electrode, charge));
    if (has_potentiostat()) {
        potentiostat_has_begun_ = true;
        evaluated_step_.reset();
    } else {
        forces_->hold_charge(electrode, charge);
    }
    host_.systemChanged(); // integrators must not use forces that they have kept
}

// ---- The thermopotentiostat ----

bool Coupling::has_potentiostat() const
{
    return forces_ && forces_->extras().thermopotentiostat;
}

// OpenMM tells no kernel that a step has ended, so this is done when the next step first needs it.
void Coupling::advance_potentiostat()
{
    if (!has_potentiostat() || !evaluated_step_ || host_.getStepCount() != *evaluated_step_ + 1)
        return;
    const long long step = *evaluated_step_;
    evaluated_step_.reset();
    check(leyden_advance(context(), step, host_.getIntegrator().getStepSize()));
    potentiostat_has_begun_ = true;
}

std::optional<double> Coupling::potentiostat_charge()
{
    if (!has_potentiostat())
        return std::nullopt;
    const OnDevice on_device(*arrays_);
    arrays_->abandon_evaluation();
    advance_potentiostat();
    if (!potentiostat_has_begun_)
        return std::nullopt;
    double charge = 0;
    check(leyden_get_electrode(evaluate(0), 1, &charge, nullptr));
    evaluated_step_.reset();
    return charge;
}

// Only a new leyden context goes back to the state before the first step.
void Coupling::restore_potentiostat(std::optional<double> charge)
{
    if (!has_potentiostat())
        return;
    if (charge) {
        set_electrode_charge(1, *charge);
    } else if (potentiostat_has_begun_) {
        needs_new_model_ = true;
        potentiostat_has_begun_ = false;
        carried_charge_.reset();
    }
    evaluated_step_.reset();
}

} // namespace leyden_openmm
