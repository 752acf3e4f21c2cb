/* Where the messages that bring forces to their hosts lie. `starts` are those of force_routes. */
#ifndef LEYDEN_PHYSICS_ROUTES_H
#define LEYDEN_PHYSICS_ROUTES_H

#include "physics/motion.h"
#include "physics/slots.h"
#include "team.h"

/* Messages to ranks 0 to `target` - 1 come before it. */
FORMULA int64_t place_of_sent(const int *starts, int target)
{
    return (int64_t)ROUTE_HEADER * target + (int64_t)ROUTE_WORDS * starts[target];
}

/* The room of each message to a rank. */
FORMULA int64_t message_words(const int *starts, int target)
{
    return place_of_sent(starts, target + 1) - place_of_sent(starts, target);
}

FORMULA motion *motion_in(int64_t *message)
{
    return (motion *)(message + TALLY_WORDS + 1);
}

/* Where a slot's force goes: to its atom's owner, or to the owner of each parent of a site. Returns
 * the `nth` of up to three; or -1 for none, for a repeat, and for the rank itself. */
FORMULA int target_of_force(const atom_arrays *atoms, const force_routes *routes, int rank, int id,
                            int nth)
{
    const int recipe = atoms->sites.recipes ? atoms->sites.recipe_of[id] : -1;
    if (nth >= (recipe < 0 ? 1 : atoms->sites.recipes[recipe].num_parents))
        return -1;
    const int target =
        routes->owner_of[recipe < 0 ? id : atoms->sites.recipes[recipe].parents[nth]];
    for (int earlier = 0; earlier < nth; earlier++)
        if (routes->owner_of[atoms->sites.recipes[recipe].parents[earlier]] == target)
            return -1;
    return target == rank ? -1 : target;
}

/* The forces in a message that a rank has received, which in a rehearsal is any message. */
FORMULA int64_t count_records(const int *starts, int rank, const int64_t *message)
{
    const int64_t most = starts[rank + 1] - starts[rank];
    return message[TALLY_WORDS] < most ? message[TALLY_WORDS] : most;
}

/* Leaves each force and each position on one rank, from which they can reach an atom's new host. */
FORMULA void drop_foreign_atom(const atom_arrays *atoms, const int *owner_of, int rank,
                               int64_t slot)
{
    const int64_t id = atoms->atom_of[slot];
    if (id < 0 || owner_of[id] == rank)
        return;
    for (int axis = 0; axis < 3; axis++) {
        atoms->forces[(int64_t)axis * atoms->num_slots + slot] = 0;
        atoms->positions[3 * id + axis] = 0;
    }
}

#endif
