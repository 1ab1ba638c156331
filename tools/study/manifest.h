// All that it takes to repeat a run. A results folder keeps it, with copies of the scenario and the files that it
// names.
#pragma once
#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "crowdsim/scenario.h"

namespace crowdsim::study {

using Json = nlohmann::ordered_json;

inline constexpr const char* kScenarioCopy = "as-run.toml";

struct RunManifest {
  std::string scenario;  ///< A built-in scene, or kScenarioCopy.
  Overrides overrides;
  std::optional<double> until;
  std::map<std::string, std::string> files{};  ///< Contents by name.

  /// With the files' checksums.
  [[nodiscard]] Json to_json() const;
  void save_files(const std::filesystem::path& folder) const;
  /// The scenario and the flags, for a shell in the folder of the files.
  [[nodiscard]] std::string arguments() const;
};

/// `text` is as from scenario_source(). Throws InputError.
RunManifest manifest_of(const std::string& scenario, const std::optional<std::string>& text, const Overrides& overrides,
                        std::optional<double> until);
/// Throws InputError if a file has changed, and Json::exception.
RunManifest load_manifest(const std::filesystem::path& folder, const Json& stored);

bool is_manifest_file(const std::string& name);
/// In single quotes, if it needs them.
std::string shell_word(const std::string& text);

}  // namespace crowdsim::study
