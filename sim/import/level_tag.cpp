#include "sim/import/level_tag.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "sim/core/text.h"

namespace crowdsim {

LevelTag::LevelTag(const std::string& text) {
  const auto spelled = [](double level) { return fmt::to_string(level == 0 ? 0 : level); };
  std::istringstream list(text.substr(0, 100));
  for (std::string item; std::getline(list >> std::ws, item, ';');) {
    item.erase(item.find_last_not_of(' ') + 1);
    std::string digits = item;
    std::erase(digits, ' ');
    const size_t dash = digits.find('-', 1);
    const std::optional<double> first = number_from(digits.substr(0, dash));
    const std::optional<double> last = dash == std::string::npos ? first : number_from(digits.substr(dash + 1));
    if (first && last) {
      named_.insert({spelled(*first), spelled(*last)});
      ranges_.emplace_back(std::minmax(*first, *last));
    } else if (!item.empty()) {
      named_.insert(item);
    }
  }
}

std::set<std::string> LevelTag::among(const std::set<std::string>& storeys) const {
  if (named_.size() < 2) return named_;
  std::set<std::string> shared;
  for (const std::string& storey : storeys) {
    const double level = number_from(storey).value_or(NAN);
    if (named_.contains(storey) ||
        std::ranges::any_of(ranges_, [&](const auto& range) { return level >= range.first && level <= range.second; }))
      shared.insert(storey);
  }
  return shared.empty() ? named_ : shared;
}

}  // namespace crowdsim
