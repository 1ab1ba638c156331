#include "tools/study/stored_files.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "sim/core/text.h"
#include "sim/io/checksum.h"
#include "sim/io/files.h"

namespace crowdsim::study {
namespace {

template <class Visit>
void for_each_block(const std::filesystem::path& file, const Visit& visit) {
  for (uint64_t at = 0, size = size_of(file); at < size; at += kMebibyte) visit(start_of(file, kMebibyte, at));
}

std::string checksum_of_file(const std::filesystem::path& file) {
  uint32_t checksum = 0;
  for_each_block(file, [&](const std::string& block) { checksum = checksum_of(block, checksum); });
  return fmt::format("{:08x}", checksum);
}

}  // namespace

Json checksums_of(const std::filesystem::path& folder, const std::vector<std::string>& names) {
  Json files = Json::object();
  for (const std::string& name : names) {
    if (const uint64_t size = size_of(folder / name); size > 0)
      files[name] = {{"bytes", size}, {"crc32", checksum_of_file(folder / name)}};
  }
  return files;
}

void require_unchanged(const std::filesystem::path& folder, const Json& stored) {
  const Json tables = stored.value("tables", Json::object());
  for (const auto& [name, written] : tables.items()) {
    const std::filesystem::path file = folder / std::filesystem::path(name).filename();
    if (!exists(file)) continue;
    if (const auto bytes = written.at("bytes").get<uint64_t>(); size_of(file) != bytes) {
      throw InputError(file.string(), fmt::format("it has {} bytes, where {} were written; it is cut short or changed",
                                                  with_commas(size_of(file)), with_commas(bytes)));
    }
    if (checksum_of_file(file) != written.at("crc32").get<std::string>())
      throw InputError(file.string(), "it has changed since it was written: its checksum is wrong");
  }
}

std::optional<uint64_t> rows_in(const std::filesystem::path& file) {
  if (!exists(file)) return std::nullopt;
  uint64_t lines = 0;
  bool quoted = false;
  bool ended = false;
  for_each_block(file, [&](const std::string& block) {
    for (const char c : block) {
      quoted = quoted != (c == '"');
      ended = c == '\n' && !quoted;
      lines += ended ? 1 : 0;
    }
  });
  if (!ended) throw InputError(file.string(), "it has no whole last row; it is cut short");
  return lines - 1;
}

}  // namespace crowdsim::study
