// A manifest holds all that it takes to repeat a run. A results folder keeps it, with copies of the scenario and of the
// files that this names.
#pragma once
#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "crowdsim/scenario.h"

namespace crowdsim::study {

using Json = nlohmann::ordered_json;

inline constexpr const char* kScenarioCopy = "as-run.toml";

struct RunManifest {
  std::string scenario;  ///< It names a built-in scene, or is kScenarioCopy.
  Overrides overrides;
  std::optional<double> until;
  std::map<std::string, std::string> files{};  ///< These are the copies' contents by name.

  /// The JSON holds the files' checksums, and not their contents.
  [[nodiscard]] Json to_json() const;
  void save_files(const std::filesystem::path& folder) const;
  /// Returns the scenario and the flags, quoted for a shell in the folder of the files.
  [[nodiscard]] std::string arguments() const;
};

/// Makes the manifest of a run. `text` is as from scenario_source(). Throws InputError.
RunManifest manifest_of(const std::string& scenario, const std::optional<std::string>& text, const Overrides& overrides,
                        std::optional<double> until);
/// Reads a stored manifest with its files. Throws InputError if one has changed, and Json::exception.
RunManifest load_manifest(const std::filesystem::path& folder, const Json& stored);

/// Returns the version of the law that made a summary.json or a study.json. Those of crowdsim 0.1 name none.
uint32_t law_version_of(const Json& stored);

bool is_manifest_file(const std::string& name);
/// Returns the text in single quotes, if a shell needs them.
std::string shell_word(const std::string& text);

}  // namespace crowdsim::study
