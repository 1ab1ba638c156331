// A people file is a CSV file with a row for each person of a crowd.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>

#include "crowdsim/scenario.h"

namespace crowdsim {

/// The warning about unknown columns names them after these words. A report leaves the names out.
inline constexpr std::string_view kIgnoredColumns = "unknown columns are ignored";

/// Appends the rows of a people file to `crowd`, and returns any warnings. It throws InputError, which names `file` and
/// the line.
std::vector<std::string> parse_people(std::string_view text, const std::string& file, Crowd& crowd);

/// Returns a plain UTF-8 CSV file that loads to the same people in the same order. It holds only the values that a run
/// reads, so titles, comments and columns such as `name` and `note` are gone. It throws InputError for a bad file.
std::string used_columns_of_people_file(const std::filesystem::path& file);

}  // namespace crowdsim
