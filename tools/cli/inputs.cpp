#include "tools/cli/inputs.h"

#include <algorithm>

#include "sim/io/files.h"
#include "sim/scenes/load_scenario.h"

namespace crowdsim::cli {

bool is_input(const std::filesystem::path& file, const Inputs& inputs) {
  std::error_code ignored;
  return std::ranges::any_of(inputs,
                             [&](const auto& input) { return std::filesystem::equivalent(file, input, ignored); });
}

void require_output(const OutputOptions& output, const std::string& scenario, Inputs others) {
  if (output.file.empty()) return;
  if (size_of(output.file) > 0) {
    if (!scenario.empty()) std::ranges::copy(input_files(scenario), std::back_inserter(others));
    if (is_input(output.file, others))
      throw InputError(output.file, "this is an input of the command itself, and would be lost; choose another name");
  }
  require_free(output.file, output.overwrite);
}

}  // namespace crowdsim::cli
