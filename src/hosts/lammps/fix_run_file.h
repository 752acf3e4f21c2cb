// The fix that the `leyden` command creates.
#ifndef LEYDEN_LAMMPS_FIX_RUN_FILE_H
#define LEYDEN_LAMMPS_FIX_RUN_FILE_H

#include "coupling.h"

#include "fix.h"

namespace leyden_lammps
{

/// Computes a model from a file. It begins before LAMMPS's own forces and ends right after them, so
/// every fix that reads forces sees leyden's, whichever was defined first.
class FixRunFile : public Fix
{
  public:
    /// @param words  the fix's id, group and style, then the file and its keywords
    FixRunFile(LAMMPS *lammps, int count, char **words);

    int setmask() override;
    void init() override;
    void setup_pre_force(int) override
    {
        begin(false);
    }
    void min_pre_force(int) override
    {
        begin(false);
    }
    void pre_force(int) override
    {
        begin(true);
    }
    void setup_pre_reverse(int eflag, int vflag) override
    {
        pre_reverse(eflag, vflag);
    }
    void min_pre_reverse(int eflag, int vflag) override
    {
        pre_reverse(eflag, vflag);
    }
    void pre_reverse(int eflag, int vflag) override;
    double compute_scalar() override
    {
        return energy;
    }
    double compute_vector(int index) override
    {
        return results[index];
    }

    /// A * in the path stands for the step.
    void write_checkpoint(const std::string &path);

  private:
    void read_model();
    void follow_atoms();
    void prepare_controls();
    void apply(const control &setting);
    void begin(bool is_dynamics);
    int choose_request() const;
    void refuse_moving_electrodes() const;
    void take_results();

    Keywords given;
    Model model;
    Roster roster;
    std::unique_ptr<Coupling> coupling;
    bigint step = -1; // of the latest evaluation
    bool is_time_step = false;
    int moving_groups = 0; // that a fix integrates, if electrode atoms without forces are in them
    int atom_tallies = 0;  // what computes may ask for, as a request
    double energy = 0;
    std::vector<double> results;
};

} // namespace leyden_lammps

#endif
