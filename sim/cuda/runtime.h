// Checked CUDA calls, and owners for what they create.
#pragma once
#include <cuda_runtime_api.h>

#include <memory>
#include <string>
#include <vector>

#include "sim/error.h"

#define CROWDSIM_CUDA(call) ::crowdsim::cuda::check((call), #call)

namespace crowdsim::cuda {

inline void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would report it again
  const std::string_view text = call;
  throw MachineError("GPU failure in " + std::string(text.substr(0, text.find('('))) + ": " +
                     cudaGetErrorString(status));
}

/// Destructors cannot throw. A failure here is an earlier one that stuck, which a checked call has reported.
template <auto kDestroy>
struct Destroyer {
  template <class T>
  void operator()(T* handle) const {
    kDestroy(handle);
  }
};

using Stream = std::unique_ptr<CUstream_st, Destroyer<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Destroyer<cudaEventDestroy>>;
using Graph = std::unique_ptr<CUgraph_st, Destroyer<cudaGraphDestroy>>;
using GraphExec = std::unique_ptr<CUgraphExec_st, Destroyer<cudaGraphExecDestroy>>;

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  CROWDSIM_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

inline Event make_event() {
  cudaEvent_t event = nullptr;
  CROWDSIM_CUDA(cudaEventCreate(&event));
  return Event(event);
}

/// Waits for `to`.
inline double ms_between(const Event& from, const Event& to) {
  float ms = 0;
  CROWDSIM_CUDA(cudaEventSynchronize(to.get()));
  CROWDSIM_CUDA(cudaEventElapsedTime(&ms, from.get(), to.get()));
  return ms;
}

/// Device memory that is freed all together. Its copies are ordered on one stream.
class Arena {
 public:
  explicit Arena(cudaStream_t stream) : stream_(stream) {}

  /// Every byte is set to `fill`.
  template <class T>
  T* allocate(size_t count, int fill = 0) {
    if (count == 0) return nullptr;
    void* block = nullptr;
    CROWDSIM_CUDA(cudaMalloc(&block, count * sizeof(T)));
    blocks_.emplace_back(block);
    bytes_ += count * sizeof(T);
    CROWDSIM_CUDA(cudaMemsetAsync(block, fill, count * sizeof(T), stream_));
    return static_cast<T*>(block);
  }

  /// With room for `spare` more.
  template <class T>
  T* copy(const std::vector<T>& elements, size_t spare = 0) {
    T* block = allocate<T>(elements.size() + spare);
    transfer(block, elements.data(), elements.size());
    return block;
  }
  template <class T>
  const T* operator()(const std::vector<T>& elements) {
    return copy(elements);
  }

  template <class T>
  [[nodiscard]] std::vector<T> fetch(const T* block, size_t count) const {
    std::vector<T> elements(count);
    transfer(elements.data(), block, count);
    return elements;
  }

  /// In either direction; waits.
  template <class T>
  void transfer(T* to, const T* from, size_t count) const {
    if (count == 0) return;
    CROWDSIM_CUDA(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream_));
    CROWDSIM_CUDA(cudaStreamSynchronize(stream_));
  }

  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  cudaStream_t stream_;
  std::vector<std::unique_ptr<void, Destroyer<cudaFree>>> blocks_;
  size_t bytes_ = 0;
};

}  // namespace crowdsim::cuda
