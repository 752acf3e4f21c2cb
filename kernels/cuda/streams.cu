// Streams, recordings as CUDA graphs, and stage marks as events.
#include "cuda/operations.cuh"

#include <initializer_list>
#include <nvtx3/nvToolsExt.h>

namespace gpu
{

__global__ static void do_nothing()
{
}

static bool has_cuda(state &s, int version)
{
    int driver = 0;
    return check(s, cudaDriverGetVersion(&driver), "asking for the driver's version") &&
           driver >= version && CUDART_VERSION >= version;
}

// await_predecessor() waits only in code that was compiled for architecture 90 or later, and
// graphs take chained launches from CUDA 12.3 on. Packing saves a twentieth up to 60,000 atoms.
void choose_launches(state &s, int num_atoms)
{
    cudaFuncAttributes compiled = {};
    check(s, cudaFuncGetAttributes(&compiled, do_nothing), "asking for the kernels' architecture");
    s.chains_launches = compiled.ptxVersion >= 90 && has_cuda(s, 12030);
    s.packs_kernels = num_atoms <= 150000 && has_cuda(s, 12080);
}

// Tiles are one long kernel that fills the GPU; the other streams are chains of short ones, which
// get the multiprocessors first.
bool open_streams(state &s)
{
    int lowest = 0, highest = 0;
    check(s, cudaDeviceGetStreamPriorityRange(&lowest, &highest), "creating streams");
    for (int which = 0; which < NUM_STREAMS; which++)
        check(s,
              cudaStreamCreateWithPriority(
                  &s.streams[which], cudaStreamNonBlocking,
                  which == TILE_STREAM || which == ELECTRODE_TILE_STREAM ? lowest : highest),
              "creating streams");
    check(s, cudaEventCreateWithFlags(&s.order_event, cudaEventDisableTiming), "creating streams");
    check(s, cudaStreamCreateWithPriority(&s.peek_stream, cudaStreamNonBlocking, highest),
          "creating streams");
    if (s.host_context && enter_context(s, s.host_context))
        check(s, cudaEventCreateWithFlags(&s.host_event, cudaEventDisableTiming),
              "creating streams");
    activate(&s);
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
    for (cudaEvent_t event : {s.order_event, s.host_event})
        if (event)
            (void)cudaEventDestroy(event);
    if (s.peek_stream)
        (void)cudaStreamDestroy(s.peek_stream);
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

// An event is recorded in a stream of its own context, and any context may wait for it. The default
// stream is that of the context that is current.
template <typename Call> static bool in_host_context(state &s, const char *what, Call call)
{
    if (!s.host_context)
        return check(s, call(), what);
    const bool succeeded = enter_context(s, s.host_context) && check(s, call(), what);
    activate(&s);
    return succeeded;
}

void follow_stream(void *opaque, void *host_stream)
{
    state &s = state_of(opaque);
    const char *const what = "waiting for the host's stream";
    cudaEvent_t event = s.host_context ? s.host_event : s.order_event;
    if (in_host_context(s, what, [&] {
            return cudaEventRecord(event, static_cast<cudaStream_t>(host_stream));
        }))
        check(s, cudaStreamWaitEvent(s.streams[MAIN_STREAM], event), what);
}

void lead_stream(void *opaque, void *host_stream)
{
    state &s = state_of(opaque);
    const char *const what = "making the host's stream wait";
    if (check(s, cudaEventRecord(s.order_event, s.streams[MAIN_STREAM]), what))
        in_host_context(s, what, [&] {
            return cudaStreamWaitEvent(static_cast<cudaStream_t>(host_stream), s.order_event);
        });
}

void peek(void *opaque, void *target, const void *source, size_t bytes)
{
    state &s = state_of(opaque);
    const char *const what = "reading the atoms' motion";
    if (check(s, cudaEventRecord(s.order_event, s.streams[MAIN_STREAM]), what) &&
        check(s, cudaStreamWaitEvent(s.peek_stream, s.order_event), what))
        check(s, cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToHost, s.peek_stream),
              what);
}

void *stream_handle(void *opaque)
{
    state &s = state_of(opaque);
    s.follows_collective = true;
    return s.stream;
}

__global__ static void pass_time(int64_t nanoseconds)
{
    const auto now = [] {
        int64_t time = 0;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
        return time;
    };
    for (const int64_t start = now(); now() - start < nanoseconds;) {
    }
}

void idle(void *opaque, double seconds)
{
    launch(state_of(opaque), pass_time, 1, 1, static_cast<int64_t>(1e9 * seconds));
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
