// A summary.json or a study.json lists the size and checksum of each table beside it, so that a report can tell whether
// they are whole.
#pragma once
#include "tools/study/manifest.h"

namespace crowdsim::study {

/// Returns the size and checksum of each of these files that is in the folder, by name.
Json checksums_of(const std::filesystem::path& folder, const std::vector<std::string>& names);

/// Throws InputError, with the file's name, if one that `stored` lists has changed. One that is gone is left to whoever
/// needs it.
void require_unchanged(const std::filesystem::path& folder, const Json& stored);

/// Returns the number of rows under the header of one of crowdsim's tables, or nothing if there is no such file. Throws
/// InputError if it ends within a row.
std::optional<uint64_t> rows_in(const std::filesystem::path& file);

}  // namespace crowdsim::study
