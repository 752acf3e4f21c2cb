// The radix sort behind the order of atoms; CUB is slow to compile, so both precisions share it.
#include "cuda/operations.cuh"

#include <cub/device/device_radix_sort.cuh>

namespace gpu
{

static void call_cub(state &s, void *scratch, int count)
{
    sort_state &sort = s.sort;
    check(s,
          cub::DeviceRadixSort::SortPairs(scratch, sort.scratch_bytes, sort.keys, sort.sorted_keys,
                                          sort.ids, sort.sorted_ids, count, 0, 32, s.stream),
          "sorting atoms");
}

void prepare_key_sort(state &s, int count)
{
    sort_state &sort = s.sort;
    const size_t bytes = static_cast<size_t>(count) * sizeof(int);
    const char *what = "making room to sort atoms";
    reallocate(s, sort.keys, bytes, what);
    reallocate(s, sort.sorted_keys, bytes, what);
    reallocate(s, sort.ids, bytes, what);
    reallocate(s, sort.sorted_ids, bytes, what);
    call_cub(s, nullptr, count);
    reallocate(s, sort.scratch, sort.scratch_bytes, what);
}

void sort_by_key(state &s, int count)
{
    call_cub(s, s.sort.scratch, count);
}

} // namespace gpu
