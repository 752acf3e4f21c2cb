// Keeps a context's local atoms those of the LAMMPS rank.
#include "local_atoms.h"

#include "atom.h"
#include "neighbor.h"

#include <algorithm>

namespace leyden_lammps
{
namespace
{

/// Makes the copy equal to the array, and says whether it was not. Some atom styles lack an array.
template <typename Value> bool refresh(std::vector<Value> &copy, const Value *array, int count)
{
    if (!array)
        count = 0;
    if (std::equal(copy.begin(), copy.end(), array, array + count))
        return false;
    copy.assign(array, array + count);
    return true;
}

} // namespace

bool LocalAtoms::identify(const Atom &atom, const Roster &roster)
{
    ids.resize(atom.nlocal);
    electrode_atoms.clear();
    for (int i = 0; i < atom.nlocal; i++) {
        const int id = ids[i] = roster.find(atom.tag[i]);
        if (!roster.describes(atom, i, id))
            return false;
        if (roster.members[id].is_electrode)
            electrode_atoms.push_back(i);
        else if (atom.q && atom.q[i] != roster.members[id].charge)
            return false;
    }
    return true;
}

void LocalAtoms::send_images(LAMMPS *lmp, leyden_context *context)
{
    flags.resize(3 * images.size());
    for (size_t i = 0; i < images.size(); i++)
        for (int axis = 0; axis < 3; axis++)
            flags[3 * i + axis] = static_cast<int>(images[i] >> axis * IMGBITS & IMGMASK) - IMGMAX;
    check_locally(lmp, leyden_set_images(context, flags.data()));
}

bool LocalAtoms::follow(const instance &lammps, const Roster &roster, leyden_context *context)
{
    LAMMPS *lmp = lammps.lmp;
    const Atom &atom = *lmp->atom;
    const int count = atom.nlocal;
    const bool has_moved = refresh(tags, atom.tag, count) || !is_known;
    // Bonds come and go only where LAMMPS builds its lists.
    bool needs_review = has_moved || lmp->neighbor->ago <= 0;
    needs_review |= refresh(types, atom.type, count);
    needs_review |= refresh(masks, atom.mask, count);
    needs_review |= refresh(charges, atom.q, count);

    enum { ATOMS, MOVES, STRANGERS, NUM_SUMS };
    int64_t sums[NUM_SUMS] = {count, has_moved, needs_review && !identify(atom, roster)};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, sums, NUM_SUMS, MPI_INT64_T, MPI_SUM, lmp->world, &request);
    wait_for(lammps, &request);
    is_known = sums[ATOMS] == roster.size() && sums[STRANGERS] == 0;
    if (!is_known)
        return false;
    if (sums[MOVES] > 0)
        check_shared(lmp, leyden_set_local_atoms(context, count, ids.data()));
    if (refresh(images, atom.image, count) || sums[MOVES] > 0)
        send_images(lmp, context);
    return true;
}

void LocalAtoms::write_charges(LAMMPS *lmp, leyden_context *context, double unit)
{
    if (!lmp->atom->q || electrode_atoms.empty())
        return;
    solved_charges.resize(ids.size());
    check_locally(lmp, leyden_get_charges(context, solved_charges.data()));
    for (const int i : electrode_atoms)
        lmp->atom->q[i] = charges[i] = solved_charges[i] / unit;
}

} // namespace leyden_lammps
