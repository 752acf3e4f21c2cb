/* leyden makes its GPU current whenever it needs it. The caller gets its own back. */
#ifndef LEYDEN_ENGINE_QUEUE_CALLERS_DEVICE_H
#define LEYDEN_ENGINE_QUEUE_CALLERS_DEVICE_H

/* The first line of each public function that may reach a device. When the outermost of them
 * returns, the thread's current CUDA context is what it was before. */
#define KEEP_CALLERS_DEVICE                                                                        \
    const int call_depth __attribute__((cleanup(leave_library), unused)) = enter_library()

int enter_library(void);
void leave_library(const int *depth);

#endif
