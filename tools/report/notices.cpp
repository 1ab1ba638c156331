#include "tools/report/notices.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "sim/core/text.h"
#include "sim/input/people_file.h"
#include "tools/report/html.h"

namespace crowdsim::report {

std::string without_folders(std::string message, const std::filesystem::path& scenario) {
  const std::string folder = scenario.parent_path() / "";
  for (size_t at = 0; !folder.empty() && (at = message.find(folder, at)) != std::string::npos;)
    message.erase(at, folder.size());
  // A message begins with its place, which may be a file in another folder.
  const size_t colon = message.find(':');
  const size_t slash = colon == std::string::npos ? colon : message.rfind('/', colon);
  const bool is_place = slash != std::string::npos && message.find('.', slash) < colon;
  return is_place || (slash != std::string::npos && message[0] == '/') ? message.substr(slash + 1) : message;
}

std::string warning_section(const study::Json& stored) {
  std::string items;
  for (std::string warning : stored.value("warnings", std::vector<std::string>{})) {
    // A report holds nothing that the run did not use.
    if (const size_t at = warning.find(kIgnoredColumns); at != std::string::npos)
      warning.resize(at + kIgnoredColumns.size());
    items += element("li", without_folders(warning, stored.at("scenario").get<std::string>()));
  }
  return items.empty() ? "" : element("h2", "Warnings") + fmt::format("<ul>{}</ul>\n", items);
}

std::string entry_notice(const study::Json& summary) {
  const auto deferred = summary.at("deferred").get<uint64_t>();
  if (deferred == 0) return "";
  std::string text = fmt::format("{} had to wait to enter, because their spot was taken.", count_of_people(deferred));
  if (const auto waits = summary.find("entry_wait"); waits != summary.end()) {
    text += fmt::format(" The wait was {:.1f} s on average over all who were due, and {:.1f} s at most.",
                        waits->at("mean_s").get<double>(), waits->at("longest_s").get<double>());
    if (const auto waiting = waits->at("waiting").get<uint64_t>(); waiting > 0)
      text += fmt::format(" It had not ended for {}.", count_of_people(waiting));
  }
  return fmt::format("<p>{}</p>", element("strong", text + " They waited outside the plan, and are in no density."));
}

}  // namespace crowdsim::report
