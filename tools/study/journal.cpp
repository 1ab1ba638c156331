#include "tools/study/journal.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace crowdsim::study {
namespace {

std::string whole_lines(const std::filesystem::path& file) {
  std::string text = start_of(file, size_of(file));
  text.resize(text.rfind('\n') + 1);
  return text;
}

}  // namespace

Outcomes read_journal(const std::filesystem::path& file) {
  const std::string text = whole_lines(file);
  Outcomes outcomes;
  for (size_t line = 1, at = 0; at < text.size(); ++line, at = text.find('\n', at) + 1) {
    try {
      const auto outcome = Json::parse(text.substr(at, text.find('\n', at) - at)).get<Outcome>();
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
  file_.append(text_of(outcome) + '\n');
  outcomes_.insert_or_assign(outcome.job, outcome);
}

}  // namespace crowdsim::study
