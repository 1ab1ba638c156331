// These parts of a page tell its reader what could make its figures misleading.
#pragma once
#include "tools/study/manifest.h"

namespace crowdsim::report {

/// A message names files by their paths, which the reader of a report has no need to learn. This leaves their names.
std::string without_folders(std::string message, const std::filesystem::path& scenario);

/// Returns the section with the warnings of a summary.json or a study.json, if it has any.
std::string warning_section(const study::Json& stored);

/// Returns a paragraph on those who had to wait outside the plan, if the summary.json has any.
std::string entry_notice(const study::Json& summary);

}  // namespace crowdsim::report
