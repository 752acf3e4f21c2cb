/* A host without a device: its arrays, and its own atoms' positions and results. */
#include "service/guest.h"

#include "engine/atoms/box.h"

#include "physics/host_arrays.h"

#include <stdlib.h>
#include <string.h>

void guest_release(guest_state *guest)
{
    for (int which = 0; which < NUM_PER_ATOM_RESULTS; which++)
        free(guest->results[which]);
    free(guest->positions);
    free(guest->images);
}

leyden_status guest_reserve(guest_state *guest, int count)
{
    if (count <= guest->capacity)
        return LEYDEN_SUCCESS;
    const size_t capacity = (size_t)count + count / 8; /* room for atoms that migrate here */
    TRY_RESIZE(guest->images, 3 * capacity);
    TRY_RESIZE(guest->positions, 3 * capacity);
    for (int which = 0; which < NUM_PER_ATOM_RESULTS; which++)
        TRY_RESIZE(guest->results[which], components_of(result_kinds[which].quantity) * capacity);
    guest->capacity = (int)capacity;
    return LEYDEN_SUCCESS;
}

void guest_set_images(guest_state *guest, const int *images)
{
    guest->has_images = images && guest->count > 0;
    if (images && guest->count > 0)
        memcpy(guest->images, images, (size_t)3 * guest->count * sizeof *images);
}

leyden_status guest_pack_positions(guest_state *guest, const double box[9], const void *positions)
{
    TRY(check_strides(&guest->layouts, LEYDEN_ARRAY_POSITIONS, guest->count));
    if (guest->bound_forces)
        TRY(check_strides(&guest->layouts, LEYDEN_ARRAY_FORCES, guest->count));
    position_source source = {.view = guest->layouts.views[LEYDEN_ARRAY_POSITIONS],
                              .corrections = guest->layouts.corrections};
    source.view.data = (void *)positions;
    if (guest->has_images) {
        source.images = guest->images;
        source.image_box = make_box(box);
    }
    double *packed = guest->shared.positions ? guest->shared.positions : guest->positions;
    for (int place = 0; place < guest->count; place++) {
        const double_vector position = source_position(&source, place);
        *packed++ = position.x;
        *packed++ = position.y;
        *packed++ = position.z;
    }
    return LEYDEN_SUCCESS;
}

leyden_status guest_deliver(const guest_state *guest, per_atom_result which, void *data)
{
    if (guest->count == 0)
        return LEYDEN_SUCCESS;
    if (!data)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the array for %d atoms' results is NULL", guest->count);
    array_view view = dense_view(NULL, components_of(result_kinds[which].quantity));
    if (which < RESULT_CHARGE_POSITIONS) {
        TRY(check_strides(&guest->layouts, result_kinds[which].array, guest->count));
        view = guest->layouts.views[result_kinds[which].array];
    }
    view.data = data;
    const double *shared = guest_array_of(&guest->shared, result_kinds[which].quantity);
    write_values(shared ? shared : guest->results[which], guest->count,
                 components_of(result_kinds[which].quantity), &view,
                 which == RESULT_FORCES && guest->layouts.adds_forces);
    return LEYDEN_SUCCESS;
}
