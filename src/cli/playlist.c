/* The frames that bench plays: each rank's share of them, as doubles in device memory. */
#include "playlist.h"

#include "job.h"

#include <stdlib.h>
#include <string.h>

void playlist_init(const host_program *host, frame_playlist *playlist)
{
    *playlist = (frame_playlist){.device = leyden_context_device(host->context),
                                 .frame_bytes = 3 * sizeof(double) * (size_t)host->num_local_atoms};
}

bool playlist_add(const host_program *host, frame_playlist *playlist)
{
    stored_frame *frames =
        extend_array(playlist->frames, (size_t)playlist->num_frames, sizeof *frames);
    if (!frames)
        return false;
    playlist->frames = frames;
    stored_frame *frame = &frames[playlist->num_frames];
    memcpy(frame->box, host->inputs.box, sizeof frame->box);
    memcpy(frame->origin, host->inputs.origin, sizeof frame->origin);
    if (leyden_allocate(playlist->device, LEYDEN_MEMORY_DEVICE, playlist->frame_bytes,
                        &frame->positions) != LEYDEN_SUCCESS)
        return FAILURE("bench keeps all frames on the device, and frame %d does not fit: %s",
                       playlist->num_frames, leyden_error_message());
    playlist->num_frames++;
    return succeeded(leyden_copy(playlist->device, frame->positions, host_positions(host),
                                 playlist->frame_bytes));
}

int frame_at_step(int num_frames, int64_t step)
{
    const int64_t period = 2 * ((int64_t)num_frames - 1);
    if (period == 0)
        return 0;
    const int64_t phase = step % period;
    return (int)(phase < num_frames ? phase : period - phase);
}

void playlist_free(frame_playlist *playlist)
{
    for (int i = playlist->num_frames - 1; i >= 0; i--)
        leyden_free(playlist->device, LEYDEN_MEMORY_DEVICE, playlist->frames[i].positions);
    free(playlist->frames);
}
