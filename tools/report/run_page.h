// These sections report on one run.
#pragma once
#include "tools/report/run_figures.h"

namespace crowdsim::report {

/// Returns the sections on the plan, densities, jams and flows.
std::string detail_sections(const RunFigures& figures);

/// Returns whether today's law made these results, so that a repeat gives the same bits. `stored` is a summary.json or
/// a study.json.
bool is_repeatable(const study::Json& stored);
/// Returns a paragraph that says so if it did not, and otherwise nothing.
std::string law_notice(const study::Json& stored);

/// Returns the section with the commands, each after its label, and the files that they need.
std::string repeat_section(const std::filesystem::path& folder, const study::RunManifest& manifest,
                           const std::vector<std::pair<std::string, std::string>>& commands,
                           const std::vector<std::vector<std::string>>& facts);

/// Returns the page for a folder of `crowdsim run`. Throws InputError, and Json::exception if `summary` is damaged.
std::string run_page(const std::filesystem::path& folder, const study::Json& summary, const Compute& compute);

}  // namespace crowdsim::report
