#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "crowdsim/models.h"
#include "tools/cli/commands.h"
#include "tools/cli/inputs.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"

namespace crowdsim::cli {
namespace {

using Json = nlohmann::ordered_json;
using validation::Check;

void print(const validation::Checks& checks) {
  size_t width = 0;
  for (const Check& check : checks) width = std::max(width, check.name.size());
  fmt::print("{:<{}}  {:<18} {:<22} result\n", "check", width, "expected", "measured");
  for (const Check& check : checks) {
    std::string measured = std::isnan(check.measured) ? "none" : fmt::format("{:.4g} {}", check.measured, check.unit);
    if (!std::isnan(check.error()))
      measured += fmt::format(" ({:+.0f} %)", 100 * (check.measured / check.reference.value_or(1) - 1));
    fmt::print("{:<{}}  {:<18} {:<22} {}\n", check.name, width, check.expected, measured,
               !check.passed   ? "noted"
               : *check.passed ? "pass"
                               : "FAIL");
  }
}

Json to_json(const Check& check) {
  Json row{{"name", check.name}, {"expected", check.expected}, {"measured", check.measured}, {"unit", check.unit}};
  if (check.reference) row["reference"] = *check.reference;
  if (std::isfinite(check.min)) row["min"] = check.min;
  if (std::isfinite(check.max)) row["max"] = check.max;
  if (check.fitted) row["fitted"] = true;
  if (check.passed) row["passed"] = *check.passed;
  return row;
}

}  // namespace

Status validate(const validation::Options& options, const OutputOptions& json) {
  Inputs data;
  std::error_code none;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(options.data, none))
    data.push_back(entry.path());
  require_output(json, "", data);
  const Model model = with_defaults({{options.overrides.model.value_or("")}, options.overrides.settings});
  Json parameters;
  for (const ParameterInfo& parameter : parameters_of(model.name.value))
    parameters[parameter.name] = model.parameters.at(parameter.name);
  const validation::Suite suite = validation::make_suite(options);
  const validation::Checks checks = [&] {
    Progress progress;
    return run_suite(suite, options, [&](double done) { progress.update(done, "model " + model.name.value); });
  }();

  print(checks);
  for (const std::string& skipped : suite.skipped) fmt::print("SKIPPED {}\n", skipped);
  const auto passed = std::ranges::count(checks, std::optional(true), &Check::passed);
  const auto failed = std::ranges::count(checks, std::optional(false), &Check::passed);
  fmt::print("{} checks passed, {} failed\n", passed, failed);

  Json result{{"format", kJsonFormat},    {"version", CROWDSIM_VERSION}, {"model", model.name.value},
              {"parameters", parameters}, {"full", options.full},        {"checks", Json::array()},
              {"noted", Json::array()},   {"skipped", suite.skipped}};
  for (const Check& check : checks) result[check.passed ? "checks" : "noted"].push_back(to_json(check));
  if (!json.file.empty()) save_json(json.file, result);
  return failed == 0 ? kDone : kFailedCheck;
}

}  // namespace crowdsim::cli
