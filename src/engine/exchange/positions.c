/* Positions on their way from a host's array to the device, and to all workers. */
#include "engine/exchange/host.h"

#include "engine/atoms/box.h"

leyden_status host_accept_positions(host_exchange *host, const double box[9], const void *positions)
{
    if (!host->owners.starts)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "call leyden_set_local_atoms() before evaluating");
    if (!positions && host->count > 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "rank %d has %d atoms, and its positions are NULL",
                    host->queue->group->rank, host->count);
    TRY(check_strides(&host->layouts, LEYDEN_ARRAY_POSITIONS, host->count));
    if (host->bound_forces)
        TRY(check_strides(&host->layouts, LEYDEN_ARRAY_FORCES, host->count));
    host_follow_stream(host);

    const array_view *view = &host->layouts.views[LEYDEN_ARRAY_POSITIONS];
    position_source *source = &host->atoms->frame.source;
    *source = (position_source){.view = *view, .corrections = host->layouts.corrections};
    source->view.data = (void *)positions;
    if (host->has_images) {
        source->images = host->images.data;
        source->image_box = make_box(box);
    }
    if (host->count > 0 &&
        !device_can_reach(host->queue->device, host->layouts.memories[LEYDEN_ARRAY_POSITIONS])) {
        const int64_t entries =
            (host->count - 1) * view->atom_stride + 2 * view->component_stride + 1;
        const size_t bytes =
            (size_t)entries * size_of_type(view->is_float ? LEYDEN_FLOAT : LEYDEN_DOUBLE);
        const size_t room = source->corrections ? 2 * bytes : bytes;
        TRY(reserve_staging(&host->queue->pool, &host->input, LEYDEN_MEMORY_DEVICE, room));
        char *copy = source->view.data = host->input.data;
        queue_copy(host->queue, copy, positions, bytes);
        if (source->corrections) {
            queue_copy(host->queue, copy + bytes, source->corrections, bytes);
            source->corrections = copy + bytes;
        }
    }
    return LEYDEN_SUCCESS;
}

position_packing host_start_packing(const host_exchange *host, bool are_accepted)
{
    frame_input *frame = &host->atoms->frame;
    const worker_team *team = &host->queue->team;
    position_packing packing = {.all = host->all_positions.data};
    if (!are_accepted || (host->num_guests == 0 && team->size == 1))
        return packing;
    const int *starts = host_tables_of(host).starts;
    const int first_guest = starts[team->rank + 1] - host->num_guests;
    packing.source = frame->source;
    packing.first_location = starts[team->rank];
    packing.count = first_guest - packing.first_location;
    if (host->num_guests > 0)
        queue_copy(host->queue, packing.all + 3 * (size_t)first_guest, host_guest_positions(host),
                   sizeof(double[3]) * (size_t)host->num_guests);
    if (!host->mimicked_starts)
        frame->source = (position_source){.view = dense_view(packing.all, 3)};
    return packing;
}

void host_gather_positions(const host_exchange *host, const position_packing *packing)
{
    if (packing->count > 0)
        ENQUEUE(host->queue, exchange.pack_positions, packing);
    const int size = host->queue->team.size, *starts = host_tables_of(host).starts;
    word_range parts[size];
    for (int rank = 0; rank < size; rank++)
        parts[rank] =
            (word_range){3 * (int64_t)starts[rank], 3 * (int64_t)(starts[rank + 1] - starts[rank])};
    communicate(host->queue, &(collective){.kind = GATHER_AT_ALL,
                                           .data = host->all_positions.data,
                                           .count = 3 * (int64_t)starts[size],
                                           .word_size = sizeof(double),
                                           .receives = parts});
    host->atoms->frame.location_of = host->location_of;
}
