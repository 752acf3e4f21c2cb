// Streams, recordings as CUDA graphs, and stage marks as events.
#include "cuda/operations.cuh"

#include <nvtx3/nvToolsExt.h>

namespace gpu
{

// Tiles are one long kernel that fills the GPU; the other streams are chains of short ones, which
// get the multiprocessors first.
bool open_streams(state &s)
{
    int lowest = 0, highest = 0;
    check(s, cudaDeviceGetStreamPriorityRange(&lowest, &highest), "creating streams");
    for (int which = 0; which < NUM_STREAMS; which++)
        check(s,
              cudaStreamCreateWithPriority(&s.streams[which], cudaStreamNonBlocking,
                                           which == TILE_STREAM || which == ATOM_STREAM ? lowest
                                                                                        : highest),
              "creating streams");
    check(s, cudaEventCreateWithFlags(&s.order_event, cudaEventDisableTiming), "creating streams");
    s.stream = s.streams[MAIN_STREAM];
    return s.status == BACKEND_OK;
}

void close_streams(state &s)
{
    name_work(&s, nullptr);
    forget_recordings(&s);
    for (cudaEvent_t mark : s.marks)
        if (mark)
            (void)cudaEventDestroy(mark);
    if (s.order_event)
        (void)cudaEventDestroy(s.order_event);
    for (cudaStream_t each : s.streams)
        if (each)
            (void)cudaStreamDestroy(each);
}

void use_stream(void *opaque, work_stream which)
{
    state &s = state_of(opaque);
    s.stream = s.streams[which];
}

void order_streams(void *opaque, work_stream first, work_stream then)
{
    state &s = state_of(opaque);
    check(s, cudaEventRecord(s.order_event, s.streams[first]), "ordering streams");
    check(s, cudaStreamWaitEvent(s.streams[then], s.order_event), "ordering streams");
}

void follow_stream(void *opaque, void *host_stream)
{
    state &s = state_of(opaque);
    const char *const what = "waiting for the host's stream";
    if (check(s, cudaEventRecord(s.order_event, static_cast<cudaStream_t>(host_stream)), what))
        check(s, cudaStreamWaitEvent(s.streams[MAIN_STREAM], s.order_event), what);
}

void *stream_handle(void *opaque)
{
    return state_of(opaque).stream;
}

bool replay(void *opaque, int recording)
{
    state &s = state_of(opaque);
    if (s.recordings[recording]) {
        check(s, cudaGraphLaunch(s.recordings[recording], s.stream), "launching a graph");
        return true;
    }
    check(s, cudaStreamBeginCapture(s.stream, cudaStreamCaptureModeThreadLocal),
          "recording a graph");
    return false;
}

void finish_recording(void *opaque, int recording)
{
    state &s = state_of(opaque);
    cudaGraph_t graph = nullptr;
    if (!check(s, cudaStreamEndCapture(s.stream, &graph), "recording a graph"))
        return;
    if (s.status == BACKEND_OK &&
        check(s,
              cudaGraphInstantiateWithFlags(&s.recordings[recording], graph,
                                            cudaGraphInstantiateFlagUseNodePriority),
              "instantiating a graph"))
        replay(opaque, recording);
    (void)cudaGraphDestroy(graph);
}

void forget_recordings(void *opaque)
{
    for (cudaGraphExec_t &recording : state_of(opaque).recordings) {
        if (recording)
            (void)cudaGraphExecDestroy(recording);
        recording = nullptr;
    }
}

// Without a profiler each NVTX call is the test of a pointer. Pushed ranges would have to nest
// with the host's own.
void name_work(void *opaque, const char *name)
{
    state &s = state_of(opaque);
    if (s.profiler_range)
        nvtxRangeEnd(s.profiler_range);
    s.profiler_range = name ? nvtxRangeStartA(name) : 0;
}

void mark_stage(void *opaque, int stage)
{
    state &s = state_of(opaque);
    if (s.num_marks == MAX_MARKS)
        return;
    cudaEvent_t &mark = s.marks[s.num_marks];
    if ((mark || check(s, cudaEventCreate(&mark), "timing a stage")) &&
        check(s, cudaEventRecord(mark, s.stream), "timing a stage"))
        s.marked_stages[s.num_marks++] = stage;
}

void collect_stages(void *opaque, double seconds[MAX_STAGES])
{
    state &s = state_of(opaque);
    for (int i = 0; i + 1 < s.num_marks; i++) {
        float milliseconds = 0;
        if (s.marked_stages[i] >= 0 &&
            check(s, cudaEventElapsedTime(&milliseconds, s.marks[i], s.marks[i + 1]),
                  "timing a stage"))
            seconds[s.marked_stages[i]] += 1e-3 * milliseconds;
    }
    s.num_marks = 0;
}

} // namespace gpu
