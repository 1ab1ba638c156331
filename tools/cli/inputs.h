// No command replaces a file that it reads, whatever --overwrite says.
#pragma once
#include <filesystem>
#include <vector>

#include "tools/cli/commands.h"

namespace crowdsim::cli {

using Inputs = std::vector<std::filesystem::path>;

/// Throws InputError unless the command may write this file: it must be writable, be neither the scenario, a file that
/// this names nor one of `others`, and hold nothing unless --overwrite was given. An empty name asks for no file.
void require_output(const OutputOptions& output, const std::string& scenario, Inputs others = {});

/// Returns whether two regular files hold the same bytes. Empty files are no copies of each other.
bool is_copy_of(const std::filesystem::path& file, const std::filesystem::path& other);

}  // namespace crowdsim::cli
