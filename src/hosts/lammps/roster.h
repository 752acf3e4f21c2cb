// All atoms of a LAMMPS instance, on every rank, in the order of their tags. An atom's place in
// that order is its id in leyden.
#ifndef LEYDEN_LAMMPS_ROSTER_H
#define LEYDEN_LAMMPS_ROSTER_H

#include "messages.h"

#include "comm.h"

#include <vector>

namespace leyden_lammps
{

struct Member {
    tagint tag, molecule;
    int type, mask;
    double charge, eta;
    double position[3];
    uint64_t signature; // of all that a model takes from the atom, apart from its charge
    bool is_electrode;  // its charge is a result
};

/// Two atoms of LAMMPS's special lists, by id. The level is 1 for 1-2 pairs, up to 3 for 1-4.
struct SpecialPair {
    int first, second, level;
};

/// What matters of an atom beside its type, charge and special list.
struct Interests {
    int groups = 0, electrode_groups = 0; // as bits of the mask
    int eta = -1;                         // a custom vector of doubles
    bool molecules = false;
};

class Roster
{
  public:
    Roster() = default;
    Roster(LAMMPS *lmp, const Interests &wanted); ///< Collective.

    int size() const
    {
        return static_cast<int>(members.size());
    }
    /// The id for a tag, or -1.
    int find(tagint tag) const;
    /// Whether a local atom is still what its member says. The charge is not compared.
    bool describes(const Atom &atom, int local, int id) const;
    /// Whether the two differ in charges and positions at most.
    bool has_atoms_of(const Roster &other) const;
    /// Collective.
    std::vector<SpecialPair> special_pairs(LAMMPS *lmp) const;

    std::vector<Member> members;

  private:
    uint64_t signature_of(const Atom &atom, int local) const;

    Interests interests;
};

/// All ranks' items in turn. Collective.
template <typename Item> std::vector<Item> gather(LAMMPS *lmp, const std::vector<Item> &own)
{
    const int count = static_cast<int>(own.size()), ranks = lmp->comm->nprocs;
    std::vector<int> counts(ranks), starts(ranks + 1);
    MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, lmp->world);
    for (int rank = 0; rank < ranks; rank++)
        starts[rank + 1] = starts[rank] + counts[rank];
    std::vector<Item> all(starts[ranks]);
    MPI_Datatype type;
    MPI_Type_contiguous(sizeof(Item), MPI_BYTE, &type);
    MPI_Type_commit(&type);
    MPI_Allgatherv(own.data(), count, type, all.data(), counts.data(), starts.data(), type,
                   lmp->world);
    MPI_Type_free(&type);
    return all;
}

} // namespace leyden_lammps

#endif
