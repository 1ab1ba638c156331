#include <fmt/format.h>

#include "sim/api/devices.h"
#include "sim/import/grid_map.h"
#include "sim/io/files.h"
#include "sim/nav/pathfinder.h"
#include "tools/cli/commands.h"

namespace crowdsim::cli {

Status paths(const std::string& map_file, const std::string& query_file, const Compute& compute) {
  const bool gpu = wants_gpu(compute);
  const GridMap map(read_text(map_file), map_file);
  const GridCostMap cost_map(map);
  const std::vector<Query> queries = parse_queries(read_text(query_file), query_file, map, cost_map);
  fmt::print(stderr, "backend: {} ({})\n", gpu ? "cuda" : "cpu", gpu ? list_gpus().at(0).name : describe_cpu(compute));
  size_t missing = 0;
  for (const Answer& answer : cost_map.search(*make_device(compute), queries, false).answers) {
    fmt::print("{:.8f}\n", length_of(answer));
    missing += answer.straight == kNone ? 1 : 0;
  }
  if (missing > 0)
    fmt::print(stderr, "warning: {} of {} queries have no path, and read 'inf'\n", missing, queries.size());
  return kDone;
}

}  // namespace crowdsim::cli
