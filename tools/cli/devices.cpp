#include <fmt/format.h>

#include "tools/cli/commands.h"

namespace crowdsim::cli {

Status devices(const Compute& compute) {
  int index = 0;
  for (const GpuInfo& gpu : list_gpus()) {
    fmt::print("GPU {}: {}, sm_{}{}, {} multiprocessors with {} KiB shared memory each, {} MiB L2, {} MiB memory\n",
               index++, gpu.name, gpu.major, gpu.minor, gpu.multiprocessors, gpu.shared_per_multiprocessor >> 10,
               gpu.l2_cache >> 20, gpu.memory >> 20);
  }
  if (!why_no_gpu().empty()) fmt::print("GPU: none can be used, because {}\n", why_no_gpu());
  fmt::print("CPU: {}\n", describe_cpu(compute));
  return kDone;
}

}  // namespace crowdsim::cli
