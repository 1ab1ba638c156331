#include "tools/study/journal.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "sim/io/checksum.h"

namespace crowdsim::study {
namespace {

std::string whole_lines(const std::filesystem::path& file) {
  std::string text = start_of(file, size_of(file));
  text.resize(text.rfind('\n') + 1);
  return text;
}

constexpr std::string_view kChecksumKey = R"(,"crc32":)";

/// Closes an object whose last brace is missing, with the checksum of its text as the last member.
std::string with_checksum(const std::string& open) {
  return fmt::format(R"({}{}"{:08x}"}})", open, kChecksumKey, checksum_of(open));
}

Outcome outcome_in(const std::string& line) {
  const Json json = Json::parse(line);
  // The first release wrote no checksums.
  if (json.contains("crc32") && line != with_checksum(line.substr(0, line.rfind(kChecksumKey))))
    throw InputError("its checksum is wrong");
  return json.get<Outcome>();
}

}  // namespace

Outcomes read_journal(const std::filesystem::path& file) {
  const std::string text = whole_lines(file);
  Outcomes outcomes;
  for (size_t line = 1, at = 0; at < text.size(); ++line, at = text.find('\n', at) + 1) {
    try {
      const Outcome outcome = outcome_in(text.substr(at, text.find('\n', at) - at));
      outcomes.insert_or_assign(outcome.job, outcome);
    } catch (const std::exception& error) {
      throw InputError(fmt::format("{}:{}", file.string(), line),
                       fmt::format("this line is damaged ({}); remove it", error.what()));
    }
  }
  return outcomes;
}

Journal::Journal(const std::filesystem::path& file)
    : outcomes_(read_journal(file)), file_(file, O_CREAT, file.string()) {
  file_.truncate(whole_lines(file).size());
}

void Journal::add(const Outcome& outcome) {
  std::string text = text_of(outcome);
  text.pop_back();
  file_.append(with_checksum(text) + '\n');
  outcomes_.insert_or_assign(outcome.job, outcome);
}

}  // namespace crowdsim::study
