#include "benchmark/elements.hpp"

namespace rowan::bench {
namespace {

constexpr int block_size = 256;

unsigned blocks(std::int64_t count) { return static_cast<unsigned>((count - 1) / block_size + 1); }

template <class Body>
__global__ void each(std::int64_t count, Body body) {
  const std::int64_t k = std::int64_t{blockIdx.x} * block_size + threadIdx.x;
  if (k < count) body(k);
}

template <class Test>
struct Lower {
  Test test;
  std::int64_t* first;

  __device__ void operator()(std::int64_t k) const {
    if (test(k)) atomicMin(reinterpret_cast<long long*>(first), static_cast<long long>(k));
  }
};

}  // namespace

template <class Body>
void for_each_on_device(CUstream_st* stream, std::int64_t count, const Body& body) {
  each<<<blocks(count), block_size, 0, stream>>>(count, body);
}

template <class Test>
void find_on_device(CUstream_st* stream, std::int64_t count, const Test& test,
                    std::int64_t* first) {
  for_each_on_device(stream, count, Lower<Test>{test, first});
}

template void for_each_on_device(CUstream_st*, std::int64_t, const Spread&);
template void for_each_on_device(CUstream_st*, std::int64_t, const Times&);
template void for_each_on_device(CUstream_st*, std::int64_t, const FillSlice&);
template void for_each_on_device(CUstream_st*, std::int64_t, const Densify&);
template void find_on_device(CUstream_st*, std::int64_t, const IsWrongEntry&, std::int64_t*);
template void find_on_device(CUstream_st*, std::int64_t, const IsWrongRow&, std::int64_t*);

}  // namespace rowan::bench
