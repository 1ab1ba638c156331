#include "sim/api/devices.h"

#include "crowdsim/simulation.h"

namespace crowdsim {

bool uses_gpu(const Compute& compute) {
  if (compute.backend == Compute::Backend::kCpu) return false;
  if (why_no_gpu().empty()) return true;
  if (compute.backend == Compute::Backend::kCuda)
    throw MachineError("the CUDA back end cannot be used: " + why_no_gpu());
  return false;
}

std::unique_ptr<Device> make_device(const Compute& compute) {
  return uses_gpu(compute) ? make_cuda_device() : make_cpu_device(compute);
}

Ensemble::Ensemble(size_t members) {
  if (!why_no_gpu().empty()) throw MachineError("an ensemble needs a GPU: " + why_no_gpu());
  if (members == 0) throw InputError("an ensemble needs room for at least one member");
  batcher_ = make_batcher(members);
}

Ensemble::~Ensemble() = default;

size_t Ensemble::largest_launch() const { return batcher_->largest_launch(); }

}  // namespace crowdsim
