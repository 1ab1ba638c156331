// This file has checked CUDA calls, and owners for the handles that they create.
#pragma once
#include <cuda_runtime_api.h>

#include <memory>
#include <string>

#include "crowdsim/error.h"

#define CROWDSIM_CUDA(call) ::crowdsim::cuda::check((call), #call)

namespace crowdsim::cuda {

inline void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // This clears the error, or the next launch would report it again.
  const std::string_view text = call;
  throw MachineError("GPU failure in " + std::string(text.substr(0, text.find('('))) + ": " +
                     cudaGetErrorString(status));
}

/// This deleter ignores errors, since destructors cannot throw. A failure here is an earlier, sticky one, which a
/// checked call has reported.
template <auto kDestroy>
struct Destroyer {
  template <class T>
  void operator()(T* handle) const {
    kDestroy(handle);
  }
};

using Stream = std::unique_ptr<CUstream_st, Destroyer<cudaStreamDestroy>>;
using GpuEvent = std::unique_ptr<CUevent_st, Destroyer<cudaEventDestroy>>;
using Graph = std::unique_ptr<CUgraph_st, Destroyer<cudaGraphDestroy>>;
using GraphExec = std::unique_ptr<CUgraphExec_st, Destroyer<cudaGraphExecDestroy>>;

/// Returns the GPU that the calling thread uses.
inline int current_gpu() {
  int gpu = 0;
  CROWDSIM_CUDA(cudaGetDevice(&gpu));
  return gpu;
}

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  CROWDSIM_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

inline GpuEvent make_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  CROWDSIM_CUDA(cudaEventCreateWithFlags(&event, flags));
  return GpuEvent(event);
}

/// Waits for `to`, and returns the milliseconds between the two events.
inline double ms_between(const GpuEvent& from, const GpuEvent& to) {
  float ms = 0;
  CROWDSIM_CUDA(cudaEventSynchronize(to.get()));
  CROWDSIM_CUDA(cudaEventElapsedTime(&ms, from.get(), to.get()));
  return ms;
}

}  // namespace crowdsim::cuda
