// The one leyden context that computes all that leyden takes from an OpenMM Context.
#ifndef LEYDEN_HOSTS_OPENMM_COUPLING_H
#define LEYDEN_HOSTS_OPENMM_COUPLING_H

#include "pair_forces.h"
#include "platform_arrays.h"

#include <openmm/internal/ContextImpl.h>

#include <array>
#include <functional>

namespace leyden_openmm
{

class Coupling
{
  public:
    // Takes what leyden can of the Context's forces, which may be nothing.
    Coupling(OpenMM::ContextImpl &host, std::unique_ptr<PlatformArrays> arrays, Settings settings,
             bool is_inner_context);
    Coupling(const Coupling &) = delete;
    Coupling &operator=(const Coupling &) = delete;
    ~Coupling();

    // Destroys the leyden context, which must be done before MPI ends.
    void close();

    // The forces that leyden has taken. The first one's kernel computes all of them.
    ForceList taken() const;

    // Does the work of a kernel's execute().
    double compute(bool include_forces, bool include_energy);

    // Has OpenMM compute the forces again if those on frozen electrodes were left out.
    void complete_forces();

    // Passes on the changes that `read_changes` finds in a force.
    void update(const std::function<Changes(PairForces &)> &read_changes);

    // Evaluates at the present positions, and gives the context for its results.
    leyden_context *evaluate(int request);

    // e, in the System's order, at the present positions.
    std::vector<double> charges();

    // For an electrode that is held at a charge or is under the thermopotentiostat.
    void set_electrode_charge(int electrode, double charge);

    // The second electrode's charge under a thermopotentiostat that has begun, which is its state.
    std::optional<double> potentiostat_charge();
    void restore_potentiostat(std::optional<double> charge);

    int num_electrodes() const;

    // Throws if there is none.
    leyden_context *context() const;

  private:
    ContextHandle create_context(const leyden_model *model) const;
    void adopt(const leyden_model *model, ContextHandle context);
    void apply(const Changes &changes);
    void advance_potentiostat();
    void prepare_evaluation();
    std::array<double, 9> box() const;
    bool has_potentiostat() const;

    OpenMM::ContextImpl &host_;
    const std::unique_ptr<PlatformArrays> arrays_;
    const Settings settings_;
    std::unique_ptr<PairForces> forces_;
    ContextHandle context_;
    bool needs_new_model_ = false;
    std::array<double, 3> least_box_{};        // nm along x, y and z
    std::map<std::string, double> parameters_; // the global ones, as leyden has them

    std::optional<long long> evaluated_step_; // of the latest evaluation, until it is advanced from
    bool potentiostat_has_begun_ = false;
    std::optional<double> carried_charge_; // the thermopotentiostat's, for the next leyden context
    long long computed_step_ = 0;          // of the latest compute()
    bool lacks_electrode_forces_ = false;
};

} // namespace leyden_openmm

#endif
