// The platforms that are built on OpenMM's common compute layer. They keep atoms in an order of
// their own and wrapped into the box, positions in fours, and forces in three planes of fixed
// point.
#ifndef LEYDEN_HOSTS_OPENMM_DEVICE_ARRAYS_H
#define LEYDEN_HOSTS_OPENMM_DEVICE_ARRAYS_H

#include "platform_arrays.h"

#include <openmm/common/ComputeContext.h>

#include <optional>
#include <vector>

namespace leyden_openmm
{

// By itself, this class takes the arrays through CPU memory in each evaluation. A platform whose
// memory leyden can use overrides the two protected functions.
class DeviceArrays : public PlatformArrays
{
  public:
    DeviceArrays(const OpenMM::System &system, OpenMM::ComputeContext &device);

    std::string refusal() const override;
    void set_default_options(leyden_options *options) const override;
    void keep_atoms_wrapped(double cutoff) override;
    void attach(leyden_context *context) override;
    double contribute(const double box[9], int request) override;
    void evaluate(const double box[9], int request) override;
    void abandon_evaluation() override;
    int particle_at(int index) const override;
    void enter_device() override;
    void leave_device() override;

  protected:
    // Has a leyden context work on the platform's memory, if it can, and says whether it does.
    virtual bool share_device(leyden_context *)
    {
        return false;
    }
    virtual void *device_address(OpenMM::ArrayInterface &)
    {
        return nullptr;
    }

  private:
    class Ending;
    using Copy = std::vector<int64_t>; // of an array, aligned for any of their types

    void *address_for_leyden(OpenMM::ArrayInterface &array, Copy &copy);
    void follow_order();
    void *present_positions();
    void postpone_reordering();
    double end_evaluation();

    const OpenMM::System &system_;
    OpenMM::ComputeContext &device_;
    leyden_context *context_ = nullptr;
    bool shares_device_ = false;
    Copy positions_, corrections_, forces_;

    std::vector<int> order_; // as leyden knows them
    std::vector<OpenMM::mm_int4> cell_offsets_;
    double wrapping_cutoff_ = 0; // nm; 0 if nothing is registered

    bool has_ending_ = false;
    std::optional<int> open_request_; // of the evaluation that has begun and not ended
};

} // namespace leyden_openmm

#endif
