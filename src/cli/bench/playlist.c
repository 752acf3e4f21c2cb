/* The frames that bench plays: each rank's share of them, and room for the forces. */
#include "cli/bench/playlist.h"

#include "cli/job.h"
#include "cli/output/progress.h"

#include <stdlib.h>
#include <string.h>

static bool allocate_frame(const frame_playlist *playlist, void **frame)
{
    if (playlist->device)
        return succeeded(
            leyden_allocate(playlist->device, playlist->memory, playlist->frame_bytes, frame));
    *frame = allocate_array(playlist->frame_bytes, 1);
    return *frame != NULL;
}

static bool copy_frame(const frame_playlist *playlist, void *target, const void *source)
{
    if (playlist->device)
        return succeeded(leyden_copy(playlist->device, target, source, playlist->frame_bytes));
    memcpy(target, source, playlist->frame_bytes);
    return true;
}

static void free_frame(const frame_playlist *playlist, void *frame)
{
    if (playlist->device)
        leyden_free(playlist->device, playlist->memory, frame);
    else
        free(frame);
}

bool playlist_init(const host_program *host, frame_playlist *playlist)
{
    leyden_device *device = leyden_context_device(host->context);
    *playlist = (frame_playlist){.device = device,
                                 .memory = device ? host->arguments->memory : LEYDEN_MEMORY_HOST,
                                 .frame_bytes = 3 * sizeof(double) * (size_t)host->num_local_atoms};
    return allocate_frame(playlist, &playlist->forces);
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
    if (!allocate_frame(playlist, &frame->positions))
        return FAILURE("bench keeps all frames in memory, and frame %d does not fit: %s",
                       playlist->num_frames, failure_message());
    playlist->num_frames++;
    return copy_frame(playlist, frame->positions, host->positions);
}

bool playlist_read_forces(const frame_playlist *playlist, double *forces)
{
    return copy_frame(playlist, forces, playlist->forces);
}

/* The frame at a step of playing forwards and backwards: 0, 1, 2, 1, 0, 1 for three frames. */
static int frame_at_step(int num_frames, int64_t step)
{
    const int64_t period = 2 * ((int64_t)num_frames - 1);
    if (period == 0)
        return 0;
    const int64_t phase = step % period;
    return (int)(phase < num_frames ? phase : period - phase);
}

bool playlist_play(host_program *host, const frame_playlist *playlist, int num_frames,
                   int64_t first_step, int64_t count, const char *task)
{
    for (int64_t i = 0; i < count; i++) {
        const int index = frame_at_step(num_frames, first_step + i);
        const stored_frame *frame = &playlist->frames[index];
        if (!host_evaluate(host, index, frame->box, frame->origin, frame->positions, LEYDEN_FORCES))
            return false;
        if (task)
            show_progress(task, (double)(i + 1) / (double)count, NULL);
    }
    return true;
}

void playlist_free(frame_playlist *playlist)
{
    for (int i = playlist->num_frames - 1; i >= 0; i--)
        free_frame(playlist, playlist->frames[i].positions);
    free_frame(playlist, playlist->forces);
    free(playlist->frames);
}
