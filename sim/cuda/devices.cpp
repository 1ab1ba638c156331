#include "sim/cuda/cuda_backend.h"
#include "sim/cuda/kernels.h"

namespace crowdsim {
namespace {

/// A person needs two copies of the state, a cell offset, an arrival, up to four cells in two tables, and a sprite.
/// Their neighbour list comes on top, but for its first word.
constexpr uint64_t kMostBytesPerPerson = 2 * (sizeof(Body) + sizeof(Mind)) + 4 + 8 + 32 + 16;

std::string look_for_gpu() {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) status = cuda::probe_kernels();
  cudaGetLastError();
  if (status == cudaSuccess) return "";
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) return "no NVIDIA driver is installed";
  return cudaGetErrorString(status);
}

}  // namespace

const std::string& why_no_gpu() {
  static const std::string reason = look_for_gpu();
  return reason;
}

std::vector<GpuInfo> list_gpus() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) return {};
  std::vector<GpuInfo> gpus;
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp p{};
    CROWDSIM_CUDA(cudaGetDeviceProperties(&p, device));
    gpus.push_back({p.name, p.major, p.minor, p.multiProcessorCount, p.totalGlobalMem,
                    static_cast<size_t>(p.l2CacheSize), p.sharedMemPerMultiprocessor});
  }
  return gpus;
}

void choose_gpu(int index) { CROWDSIM_CUDA(cudaSetDevice(index)); }

uint64_t free_gpu_memory() {
  size_t free = 0;
  size_t total = 0;
  CROWDSIM_CUDA(cudaMemGetInfo(&free, &total));
  return free;
}

uint64_t people_that_fit_gpu(const MovementModel& law) {
  return free_gpu_memory() / (kMostBytesPerPerson + (cuda::list_words_for(law) - 1) * sizeof(cuda::ListWord));
}

}  // namespace crowdsim
