// Makes leyden's model from copies of a System's pair forces, and follows their parameters.
#include "pair_forces.h"

#include <openmm/serialization/XmlSerializer.h>

#include <algorithm>
#include <random>
#include <regex>
#include <sstream>

using namespace OpenMM;

namespace leyden_openmm
{

// ---- The copy ----

template <typename Kind> Kind *PairForces::add_copy(const Force *force)
{
    const auto *original = dynamic_cast<const Kind *>(force);
    if (!original)
        return nullptr;
    auto *copy = new Kind(*original);
    system_.addForce(copy);
    if (copy->usesPeriodicBoundaryConditions())
        periodic_cutoff_ = std::max(periodic_cutoff_, copy->getCutoffDistance());
    return copy;
}

// OpenMM places virtual sites and spreads their forces, so here they are atoms that move.
PairForces::PairForces(const System &system, const ForceList &forces, const Extras &extras)
    : originals_(forces), extras_(extras), in_electrode_(system.getNumParticles())
{
    for (int i = 0; i < system.getNumParticles(); i++)
        system_.addParticle(system.isVirtualSite(i) ? 1 : system.getParticleMass(i));
    Vec3 a, b, c;
    system.getDefaultPeriodicBoxVectors(a, b, c);
    system_.setDefaultPeriodicBoxVectors(a, b, c);
    for (const Force *force : forces) {
        if (auto *copy = add_copy<NonbondedForce>(force))
            nonbonded_ = copy;
        if (auto *copy = add_copy<ConstantPotentialForce>(force))
            constant_potential_ = copy;
        add_copy<CustomNonbondedForce>(force);
    }
    if (constant_potential_)
        read_electrodes();
    if (auto &bath = extras_.thermopotentiostat; bath && !bath->seed) {
        std::random_device source;
        bath->seed = std::uniform_int_distribution<uint64_t>()(source);
    }
}

void PairForces::read_electrodes()
{
    electrodes_.resize(constant_potential_->getNumElectrodes());
    electrodes_are_frozen_ = !electrodes_.empty();
    for (int i = 0; i < num_electrodes(); i++) {
        Electrode &electrode = electrodes_[i];
        constant_potential_->getElectrodeParameters(i, electrode.atoms, electrode.potential,
                                                    electrode.width, electrode.thomas_fermi_scale);
        for (const int atom : electrode.atoms) {
            if (atom < 0 || atom >= system_.getNumParticles())
                throw Error("electrode " + std::to_string(i) + " has particle " +
                            std::to_string(atom) + ", which the System lacks");
            in_electrode_[atom] = true;
            electrodes_are_frozen_ &= system_.getParticleMass(atom) == 0;
        }
    }
}

void PairForces::hold_charge(int electrode, double charge)
{
    extras_.held_charges[electrode] = charge;
}

void PairForces::restore_fixed_charges(std::vector<double> &charges) const
{
    for (int i = 0; i < system_.getNumParticles(); i++)
        if (!in_electrode_[i])
            constant_potential_->getParticleParameters(i, charges[i]);
}

// ---- The model ----

static ModelHandle read_model(const System &system)
{
    std::ostringstream text;
    XmlSerializer::serialize(&system, "System", text);
    leyden_model *model = nullptr;
    const leyden_status status = leyden_model_read_xml(text.str().c_str(), &model);
    if (status == LEYDEN_SUCCESS)
        return ModelHandle(model);
    // The user has never seen this XML, so a line of it would mean nothing.
    throw Error(std::regex_replace(leyden_error_message(), std::regex("^XML:[0-9]+: "), ""),
                status == LEYDEN_ERROR_FILE ? LEYDEN_ERROR_MODEL : status);
}

// OpenMM's field is fixed. Where the voltage is a result, a field that stands for the voltage has
// to follow it. The first model decides, so that later voltages cannot change the boundary.
void PairForces::choose_boundary(leyden_model *model)
{
    if (!extras_.boundary && extras_.control_charges() && leyden_model_boundary_is_ambiguous(model))
        throw Error("both electrodes have one potential, so the System does not show whether it is "
                    "a finite field: give enable() a boundary");
    if (!extras_.boundary)
        extras_.boundary =
            extras_.control_charges() ? leyden_model_boundary(model) : LEYDEN_BOUNDARY_PERIODIC;
    check(leyden_model_set_boundary(model, *extras_.boundary));
}

ModelHandle PairForces::make_model()
{
    for (int i = 0; i < num_electrodes(); i++) {
        const Electrode &electrode = electrodes_[i];
        constant_potential_->setElectrodeParameters(i, electrode.atoms, electrode.potential,
                                                    electrode.width, electrode.thomas_fermi_scale);
    }
    ModelHandle model = read_model(system_);
    choose_boundary(model.get());
    if (const auto &bath = extras_.thermopotentiostat)
        check(leyden_model_set_thermopotentiostat(model.get(), bath->temperature,
                                                  bath->time_constant, bath->seed.value_or(0)));
    for (const auto &[electrode, charge] : extras_.held_charges)
        check(leyden_model_fix_electrode_charge(model.get(), electrode, charge));
    return model;
}

// ---- Updates ----

static void require_same(bool same, const std::string &what)
{
    if (!same)
        throw Error("updateParametersInContext cannot change " + what +
                    ": reinitialize the Context");
}

template <typename Kind> static void require_same_sizes(const Kind &force, const Kind &copy)
{
    require_same(force.getNumParticles() == copy.getNumParticles(), "the number of particles");
    require_same(force.getNumExceptions() == copy.getNumExceptions(), "the number of exceptions");
}

static bool update_exception(const NonbondedForce &force, NonbondedForce &copy, int index)
{
    int pair[2], old_pair[2];
    double terms[3], old_terms[3];
    force.getExceptionParameters(index, pair[0], pair[1], terms[0], terms[1], terms[2]);
    copy.getExceptionParameters(index, old_pair[0], old_pair[1], old_terms[0], old_terms[1],
                                old_terms[2]);
    require_same(std::equal(pair, pair + 2, old_pair), "the particles of an exception");
    copy.setExceptionParameters(index, pair[0], pair[1], terms[0], terms[1], terms[2]);
    return !std::equal(terms, terms + 3, old_terms);
}

static bool update_exception(const ConstantPotentialForce &force, ConstantPotentialForce &copy,
                             int index)
{
    int pair[2], old_pair[2];
    double product, old_product;
    force.getExceptionParameters(index, pair[0], pair[1], product);
    copy.getExceptionParameters(index, old_pair[0], old_pair[1], old_product);
    require_same(std::equal(pair, pair + 2, old_pair), "the particles of an exception");
    copy.setExceptionParameters(index, pair[0], pair[1], product);
    return product != old_product;
}

Changes PairForces::update(const NonbondedForce &force, Range particles, Range exceptions)
{
    require_same_sizes(force, *nonbonded_);
    Changes changes;
    for (int i = particles.first; i <= particles.last; i++) {
        double charge, sigma, epsilon, old_charge, old_sigma, old_epsilon;
        force.getParticleParameters(i, charge, sigma, epsilon);
        nonbonded_->getParticleParameters(i, old_charge, old_sigma, old_epsilon);
        nonbonded_->setParticleParameters(i, charge, sigma, epsilon);
        changes.need_new_model |= sigma != old_sigma || epsilon != old_epsilon;
        if (charge != old_charge) {
            changes.atoms.push_back(i);
            changes.charges.push_back(charge);
        }
    }
    // In these cases it is for the reader to say whether the force may have charges.
    const bool shares_reaction_field =
        originals_.size() > 1 && nonbonded_->getNonbondedMethod() < NonbondedForce::Ewald;
    if (constant_potential_ || shares_reaction_field)
        changes.need_new_model |= !changes.atoms.empty();
    for (int i = exceptions.first; i <= exceptions.last; i++)
        changes.need_new_model |= update_exception(force, *nonbonded_, i);
    return changes;
}

void PairForces::update_electrodes(const ConstantPotentialForce &force, Range electrodes,
                                   Changes &changes)
{
    for (int i = electrodes.first; i <= electrodes.last; i++) {
        Electrode &electrode = electrodes_[i];
        force.getElectrodeParameters(i, incoming_.atoms, incoming_.potential, incoming_.width,
                                     incoming_.thomas_fermi_scale);
        require_same(incoming_.atoms == electrode.atoms, "the particles of an electrode");
        changes.need_new_model |= incoming_.width != electrode.width ||
                                  incoming_.thomas_fermi_scale != electrode.thomas_fermi_scale;
        if (incoming_.potential != electrode.potential)
            changes.potentials[i] = incoming_.potential;
        std::swap(electrode, incoming_);
    }
}

// A finite field follows the voltage by itself, so the force's field along z is then left out.
void PairForces::update_field(const ConstantPotentialForce &force, Changes &changes)
{
    Vec3 field, old_field;
    force.getExternalField(field);
    constant_potential_->getExternalField(old_field);
    if (extras_.boundary == LEYDEN_BOUNDARY_FINITE_FIELD)
        field[2] = old_field[2] = 0;
    constant_potential_->setExternalField(field);
    if (field != old_field)
        changes.field = field;
}

Changes PairForces::update(const ConstantPotentialForce &force, Range particles, Range exceptions,
                           Range electrodes)
{
    ConstantPotentialForce &copy = *constant_potential_;
    require_same_sizes(force, copy);
    require_same(force.getNumElectrodes() == num_electrodes(), "the number of electrodes");
    Changes changes;
    update_electrodes(force, electrodes, changes);
    update_field(force, changes);
    for (int i = particles.first; i <= particles.last; i++) {
        double charge, old_charge;
        force.getParticleParameters(i, charge);
        copy.getParticleParameters(i, old_charge);
        if (charge != old_charge && !in_electrode_[i]) {
            copy.setParticleParameters(i, charge);
            changes.atoms.push_back(i);
            changes.charges.push_back(charge);
        }
    }
    for (int i = exceptions.first; i <= exceptions.last; i++)
        changes.need_new_model |= update_exception(force, copy, i);
    changes.need_new_model |= copy.getUseChargeConstraint() &&
                              force.getChargeConstraintTarget() != copy.getChargeConstraintTarget();
    copy.setChargeConstraintTarget(force.getChargeConstraintTarget());
    return changes;
}

template <typename Function>
static void assign_function(const TabulatedFunction &source, TabulatedFunction &target)
{
    if (const auto *function = dynamic_cast<const Function *>(&source))
        dynamic_cast<Function &>(target) = *function;
}

Changes PairForces::update(const CustomNonbondedForce &force, Range particles)
{
    const auto index = std::find(originals_.begin(), originals_.end(), &force) - originals_.begin();
    auto &copy = dynamic_cast<CustomNonbondedForce &>(system_.getForce(static_cast<int>(index)));
    require_same(force.getNumParticles() == copy.getNumParticles(), "the number of particles");
    Changes changes;
    std::vector<double> values, old_values;
    for (int i = particles.first; i <= particles.last; i++) {
        force.getParticleParameters(i, values);
        copy.getParticleParameters(i, old_values);
        copy.setParticleParameters(i, values);
        changes.need_new_model |= values != old_values;
    }
    for (int i = 0; i < copy.getNumTabulatedFunctions(); i++) {
        const TabulatedFunction &function = force.getTabulatedFunction(i);
        TabulatedFunction &old_function = copy.getTabulatedFunction(i);
        changes.need_new_model |= function != old_function;
        assign_function<Continuous1DFunction>(function, old_function);
        assign_function<Discrete1DFunction>(function, old_function);
        assign_function<Discrete2DFunction>(function, old_function);
    }
    return changes;
}

} // namespace leyden_openmm
