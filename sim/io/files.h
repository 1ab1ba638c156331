#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace crowdsim {

/// The whole file, less a UTF-8 byte-order mark. Throws InputError, which names `place` as where it was asked for.
std::string read_text(const std::filesystem::path& file, const std::string& place = "");

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// The file is either replaced whole or left as it was. Throws MachineError.
void write_whole(const std::filesystem::path& file, std::string_view content);

/// Throws InputError if `file` plainly cannot be written, so that no long work is done for nothing.
void require_writable(const std::filesystem::path& file);

}  // namespace crowdsim
