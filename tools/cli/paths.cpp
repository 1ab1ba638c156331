#include <fmt/format.h>

#include <algorithm>

#include "sim/import/grid_paths.h"
#include "tools/cli/commands.h"

namespace crowdsim::cli {

Status paths(const std::string& map_file, const std::string& query_file, const Compute& compute) {
  const bool gpu = uses_gpu(compute);
  const std::vector<double> lengths = grid_path_lengths(map_file, query_file, compute);
  fmt::print(stderr, "backend: {} ({})\n", gpu ? "cuda" : "cpu", gpu ? list_gpus().at(0).name : describe_cpu(compute));
  for (const double length : lengths) fmt::print("{:.8f}\n", length);
  if (const auto missing = std::ranges::count(lengths, HUGE_VAL); missing > 0)
    fmt::print(stderr, "warning: {} of {} queries have no path, and read 'inf'\n", missing, lengths.size());
  return kDone;
}

}  // namespace crowdsim::cli
