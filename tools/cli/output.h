// Several commands print or save through these functions.
#pragma once
#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "crowdsim/simulation.h"
#include "engine/runtime/profiler.h"

namespace crowdsim::cli {

/// This is the version of the JSON files' layout.
inline constexpr int kJsonFormat = 1;

void print_warnings(const std::vector<std::string>& warnings);
/// Returns "cpu" or "cuda".
const char* backend_name(const Simulation& simulation);
/// Says on standard error which back end was taken, and prints the world's warnings.
void announce(const Simulation& simulation, const Compute& asked);

void print_times(const char* label, const engine::TimingSummary& spread);
void print_stages(const std::vector<StageTime>& stages);

/// Returns what identifies a run: versions, scenario, model, seed, device and the state's hash.
nlohmann::ordered_json describe_run(const Simulation& simulation);
void save_json(const std::filesystem::path& file, const nlohmann::ordered_json& content);
/// Reads a file that save_json() wrote. Throws InputError, also for a later format.
nlohmann::ordered_json load_json(const std::filesystem::path& file);

}  // namespace crowdsim::cli
