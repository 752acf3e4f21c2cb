/* The frames that bench plays: each rank's share of them, and room for the forces. */
#ifndef LEYDEN_CLI_BENCH_PLAYLIST_H
#define LEYDEN_CLI_BENCH_PLAYLIST_H

#include "cli/host.h"

typedef struct {
    double box[9], origin[3];
    void *positions;
} stored_frame;

typedef struct {
    leyden_device *device; /* NULL on a rank that is no worker */
    leyden_memory memory;
    stored_frame *frames;
    int num_frames;
    size_t frame_bytes;
    void *forces;
} frame_playlist;

/* Starts a list without frames, for the host's share and device. */
bool playlist_init(const host_program *host, frame_playlist *playlist);

/* Adds the share's positions, with the box of the present frame. */
bool playlist_add(const host_program *host, frame_playlist *playlist);

bool playlist_read_forces(const frame_playlist *playlist, double *forces);

/* Collective. Evaluates `count` steps of playing the first `num_frames` frames. A task shows its
 * progress. */
bool playlist_play(host_program *host, const frame_playlist *playlist, int num_frames,
                   int64_t first_step, int64_t count, const char *task);

/* Call it before the device is destroyed. */
void playlist_free(frame_playlist *playlist);

#endif
