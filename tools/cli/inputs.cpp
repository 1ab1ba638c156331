#include "tools/cli/inputs.h"

#include <algorithm>

#include "sim/io/files.h"
#include "sim/scenes/load_scenario.h"

namespace crowdsim::cli {

void require_output(const OutputOptions& output, const std::string& scenario, Inputs others) {
  if (output.file.empty()) return;
  if (size_of(output.file) > 0) {
    if (!scenario.empty()) std::ranges::copy(input_files(scenario), std::back_inserter(others));
    require_no_input(output.file, others);
  }
  require_free(output.file, output.overwrite);
}

bool is_copy_of(const std::filesystem::path& file, const std::filesystem::path& other) {
  const uint64_t size = size_of(file);
  return size > 0 && size == size_of(other) && start_of(file, size) == start_of(other, size);
}

}  // namespace crowdsim::cli
