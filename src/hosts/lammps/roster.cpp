// Gathers LAMMPS's atoms and special lists, and tells whether they have changed since.
#include "roster.h"

#include "atom.h"

#include <algorithm>
#include <cstring>
#include <tuple>

namespace leyden_lammps
{
namespace
{

uint64_t mix(uint64_t sum, uint64_t value)
{
    sum = (sum ^ value) * 0x9e3779b97f4a7c15U;
    return (sum ^ sum >> 29) * 0xbf58476d1ce4e5b9U;
}

template <typename Visit> void visit_specials(const Atom &atom, int local, Visit visit)
{
    if (atom.molecular != Atom::MOLECULAR)
        return;
    for (int level = 1, k = 0; level <= 3; level++)
        for (; k < atom.nspecial[local][level - 1]; k++)
            visit(atom.special[local][k], level);
}

} // namespace

Roster::Roster(LAMMPS *lmp, const Interests &wanted) : interests(wanted)
{
    const Atom &atom = *lmp->atom;
    std::vector<Member> own(atom.nlocal);
    for (int i = 0; i < atom.nlocal; i++)
        own[i] = {atom.tag[i],
                  atom.molecule ? atom.molecule[i] : 0,
                  atom.type[i],
                  atom.mask[i],
                  atom.q ? atom.q[i] : 0,
                  interests.eta < 0 ? 0 : atom.dvector[interests.eta][i],
                  {atom.x[i][0], atom.x[i][1], atom.x[i][2]},
                  signature_of(atom, i),
                  (atom.mask[i] & interests.electrode_groups) != 0};
    members = gather(lmp, own);
    std::sort(members.begin(), members.end(),
              [](const Member &a, const Member &b) { return a.tag < b.tag; });
    for (int id = 1; id < size(); id++)
        if (members[id].tag == members[id - 1].tag)
            stop(lmp, "two atoms have the id %lld: each needs its own (atom_modify id yes)",
                 static_cast<long long>(members[id].tag));
}

uint64_t Roster::signature_of(const Atom &atom, int local) const
{
    uint64_t sum = mix(mix(1, atom.type[local]), atom.mask[local] & interests.groups);
    if (interests.molecules && atom.molecule)
        sum = mix(sum, atom.molecule[local]);
    if (interests.eta >= 0) {
        uint64_t bits = 0;
        memcpy(&bits, &atom.dvector[interests.eta][local], sizeof bits);
        sum = mix(sum, bits);
    }
    // A plain sum, because the order of a special list means nothing.
    visit_specials(atom, local, [&](tagint other, int level) { sum += mix(mix(1, level), other); });
    return sum;
}

int Roster::find(tagint tag) const
{
    if (tag >= 1 && tag <= size() && members[tag - 1].tag == tag)
        return static_cast<int>(tag) - 1;
    const auto found = std::lower_bound(members.begin(), members.end(), tag,
                                        [](const Member &a, tagint b) { return a.tag < b; });
    return found != members.end() && found->tag == tag ? static_cast<int>(found - members.begin())
                                                       : -1;
}

bool Roster::describes(const Atom &atom, int local, int id) const
{
    return id >= 0 && members[id].signature == signature_of(atom, local);
}

bool Roster::has_atoms_of(const Roster &other) const
{
    return std::equal(members.begin(), members.end(), other.members.begin(), other.members.end(),
                      [](const Member &a, const Member &b) {
                          return a.tag == b.tag && a.signature == b.signature;
                      });
}

std::vector<SpecialPair> Roster::special_pairs(LAMMPS *lmp) const
{
    const Atom &atom = *lmp->atom;
    std::vector<SpecialPair> own;
    for (int i = 0; i < atom.nlocal; i++) {
        const int first = find(atom.tag[i]);
        visit_specials(atom, i, [&](tagint other, int level) {
            if (const int second = find(other); second > first)
                own.push_back({first, second, level});
        });
    }
    std::vector<SpecialPair> pairs = gather(lmp, own);
    std::sort(pairs.begin(), pairs.end(), [](const SpecialPair &a, const SpecialPair &b) {
        return std::tie(a.first, a.second, a.level) < std::tie(b.first, b.second, b.level);
    });
    const auto same_atoms = [](const SpecialPair &a, const SpecialPair &b) {
        return a.first == b.first && a.second == b.second;
    };
    pairs.erase(std::unique(pairs.begin(), pairs.end(), same_atoms), pairs.end());
    return pairs;
}

} // namespace leyden_lammps
