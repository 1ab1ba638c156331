#pragma once
#include <filesystem>

namespace crowdsim {

/// Returns whether a file has the name of one of crowdsim's tables, but not its header. Names such as areas.csv are
/// common, so a user's file must not be cleared away with older results.
bool is_foreign_table(const std::filesystem::path& file);

}  // namespace crowdsim
