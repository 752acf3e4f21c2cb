/* The queue through which the other parts give work to a device.
 *
 * It hides the differences between a CPU and a GPU, and between a real run and a rehearsal. Queued
 * operations and collectives report no failure themselves: the next queue_wait() does. */
#ifndef LEYDEN_ENGINE_QUEUE_QUEUE_H
#define LEYDEN_ENGINE_QUEUE_QUEUE_H

#include "engine/queue/device.h"
#include "engine/queue/trace.h"

/* What the other parts need to know about a kind of device. */
typedef struct device_traits {
    bool is_asynchronous; /* operations only queue their work, so a wait leaves the device idle */
    bool overcommits_memory; /* an allocation may succeed although there is no memory for it */
    bool fills_waits;        /* it does deferred work while it waits for a collective */
    double usual_padding;    /* of the neighbour list, nm */
    double library_bytes;    /* memory that its libraries take when they are first used */
    int most_matrix_rows;    /* whose set-up `solver: auto` will wait for; it grows as their cube */
    /* Rough figures, by which duties are shared or not. */
    double memory_bandwidth; /* bytes a second, for one rank */
    double link_latency;     /* seconds for one step of a collective inside a node */
    int least_atoms;         /* that keep it busy in a pass of PME */
    int ranks_for_pencils;   /* for each layer of columns, from which two more exchanges pay */
} device_traits;

typedef struct stage_timer {
    bool is_wanted; /* by the user */
    bool is_on;     /* in this evaluation, for the user or for the load balance */
    bool is_after_solve;
    work_stream stream;
    int step; /* the index of the step that is under way, or -1 */
    trace record;
    double stage_seconds[NUM_STAGES];
} stage_timer;

typedef struct work_queue {
    leyden_device *device;
    const ranks *group; /* the real ranks */
    const leyden_options *options;
    device_traits traits;
    memory_pool pool; /* for memory that lasts as long as the context */
    bool use_double;
    const operation_table *kernels; /* of that precision */
    worker_team team;               /* the ranks that share the work; a rehearsal makes them up */
    idle_work deferred;
    stage_timer timer;
    int64_t bytes_received; /* in all collectives so far */

    /* Only the files of this folder use the rest. */
    const backend_table *backend;
    collectives links;
    leyden_status link_status; /* the first failure of a collective since the last wait */
    bool is_rehearsing;
    bool may_record; /* no argument of any operation has changed since the last evaluation */
    bool is_recording;
    int64_t recorded_bytes[MAX_RECORDINGS]; /* that each recording receives */
    bool has_forgotten;   /* its recordings, and the other ranks have not heard of it */
    int calm_evaluations; /* since any rank did so */
    bool was_brief;       /* the calm before this one */
} work_queue;

/* Queues an operation of kernels/operations/, such as forces.plan_pme. */
#define ENQUEUE(queue, operation, ...)                                                             \
    (queue)->kernels->operation((queue)->device->state, __VA_ARGS__)

/* The queue must not move afterwards. It does not own the device. */
void queue_open(work_queue *queue, leyden_device *device);
/* Collective. Sets up the collectives. */
leyden_status queue_connect(work_queue *queue);
/* Returns false if work had to be abandoned. That work may still write to the context's memory,
 * which must then never be freed. */
bool queue_disconnect(work_queue *queue);

/* Makes the device current for this thread. */
void queue_activate(const work_queue *queue);
void queue_set_precision(work_queue *queue, bool use_double);

/* Between any kinds of memory. A source in ordinary CPU memory may be reused at once. */
void queue_copy(const work_queue *queue, void *target, const void *source, size_t bytes);
void queue_clear(const work_queue *queue, void *target, size_t bytes);
size_t queue_free_memory(const work_queue *queue);
/* Whether kernels can write to a host's array where it is. */
bool queue_can_write(const work_queue *queue, leyden_memory memory, const void *data);
/* Lets kernels use CPU memory of the caller's where it is, and returns false if they cannot. */
bool queue_pin(const work_queue *queue, void *data, size_t bytes);
void queue_unpin(const work_queue *queue, void *data);

/* Finishes all queued work, and reports this rank's first failure. */
leyden_status queue_wait(work_queue *queue);
/* Collective. Waits, and gives every rank the first failure, which may be `status`. */
leyden_status queue_settle(work_queue *queue, leyden_status status);

/* Agreements that hold up no work, for the usual evaluation. All but the last are collective. */

/* As ranks_agree_on(). The collectives between the halves must not depend on what is agreed, and a
 * rank that has failed takes part in them. */
void queue_start_agreeing(work_queue *queue, leyden_status status, uint64_t fingerprint);
leyden_status queue_finish_agreeing(work_queue *queue, leyden_status status, const char *what);
/* As queue_settle(), but the ranks agree while their devices work. */
leyden_status queue_wait_together(work_queue *queue);
/* Says that nothing but an exchange and work that cannot fail comes before that wait. A CPU, which
 * has no work left when it waits, agrees during that exchange. */
void queue_expect_last_exchange(work_queue *queue);
/* Waits for values that follow from sums over ranks. A CPU that has failed computes them like the
 * others, so its failure is left for the next wait. */
leyden_status queue_wait_for_sums(work_queue *queue);
/* For a failure after the ranks have agreed: breaks the watch, so that they learn of it too. */
leyden_status queue_fail_alone(const work_queue *queue, leyden_status status);

/* Streams. Work in different streams may overlap on a GPU, unless it is being timed. */

void use_stream(work_queue *queue, work_stream which);
/* Work that `then` gets from now on starts after the work that `first` has now. */
void order_streams(work_queue *queue, work_stream first, work_stream then);
/* Makes all other streams wait for the main one. */
void fork_streams(work_queue *queue);
/* Makes the main stream wait for all others, and goes on in it. */
void join_streams(work_queue *queue);
/* Makes the main stream wait for a CUDA stream of the host's. */
void follow_host_stream(const work_queue *queue, void *stream);

/* Running ahead. The CPU may leave an evaluation to the device, and go on without waiting. */

/* Whether that is possible now. It is on one GPU, unless the evaluation is being timed. */
bool queue_can_run_ahead(const work_queue *queue);
/* Makes a CUDA stream of the host's wait for the main stream. */
void lead_host_stream(const work_queue *queue, void *stream);
/* Copies to pinned memory after the work queued so far. The second waits for that copy and not for
 * later work. It returns false if the device has failed, which queue_wait() then explains. */
void queue_peek(const work_queue *queue, void *target, const void *source, size_t bytes);
bool queue_finish_peek(const work_queue *queue);

/* Recordings. A GPU can record a sequence of operations, and launch it again as one. */

enum { NO_RECORDING = -1 };

/* Returns true if it has queued the recording. Otherwise the caller queues the operations, and then
 * calls queue_end_recording() with the same number. */
bool queue_replay(work_queue *queue, int recording);
void queue_end_recording(work_queue *queue, int recording);
/* Nothing is recorded again until an evaluation has succeeded. Only invalidate() calls this. */
void queue_forget_recordings(work_queue *queue);
void queue_allow_recordings(work_queue *queue);
/* Recordings hold collectives, so ranks must record and replay together. This is told before each
 * evaluation whether any of them has forgotten its own. */
void queue_align_recordings(work_queue *queue, bool has_any_forgotten);

/* Timing. All work that is queued belongs to a step of a stage. */

/* These enclose an evaluation. The second drains the device if it has been timed. */
void start_timing(work_queue *queue, bool is_sampled);
void finish_timing(work_queue *queue);
/* Turns the user's timing on, from zero, or off. */
void want_timing(work_queue *queue, bool is_wanted);
void begin_stage(work_queue *queue, stage which);
/* As begin_stage(), with more detail. Returns the step that was under way, for resume_step(). */
int begin_step(work_queue *queue, trace_step step, bool may_join);
void resume_step(work_queue *queue, int step);
/* Tells the load balance that the steps from here on had to wait for the solve. */
void note_end_of_solve(work_queue *queue);
void note_growth(work_queue *queue);

/* Whether a GPU is being rehearsed. It then gets the passes of an evaluation a second time, between
 * the next two calls: in their streams or as a recording, without collectives, and as one step. */
bool queue_times_overlap(const work_queue *queue);
void begin_overlapped_step(work_queue *queue);
void end_overlapped_step(work_queue *queue);

/* Collectives. Each runs in the stream that is in use, as a timed step of its own. */

/* Takes the roles of `team`, and gives it the way to communicate. */
void queue_form_team(work_queue *queue, worker_team team);
/* In a rehearsal collectives are noted and skipped, and all evaluations are timed. */
void queue_rehearse(work_queue *queue, bool is_on);
/* Whether sums over ranks hold every rank's part. If not, an evaluation has no results. */
bool queue_has_whole_sums(const work_queue *queue);
/* Names the work that a CPU does while it waits for some collectives. */
void queue_defer(work_queue *queue, idle_work work);
void communicate(work_queue *queue, const collective *what);
/* Whether collectives leave their arrays as they are, as in the untimed part of a rehearsal. */
bool queue_skips_messages(const work_queue *queue);
/* For a collective that may fall short, whose bytes only its caller knows. */
void queue_count_received(work_queue *queue, int64_t bytes);
void sum_at_all(work_queue *queue, void *words, int64_t count);
/* Has the solver rank as its root, and does deferred work while it waits. */
void communicate_for_solve(work_queue *queue, collective_kind kind, void *words, int64_t count);
/* Reports and forgets the first failure of a collective, without waiting for the device. */
leyden_status take_link_status(work_queue *queue);

#endif
