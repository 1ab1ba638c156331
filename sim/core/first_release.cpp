#include "sim/core/first_release.h"

#include <algorithm>
#include <atomic>

namespace crowdsim {
namespace {

std::atomic<int>& living_scopes() {
  static std::atomic<int> count = 0;
  return count;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Decimal commas show by semicolons between the vertices, or by a vertex that seems to have only one number.
bool has_decimal_commas(std::string_view wkt) {
  constexpr size_t kNowhere = std::string_view::npos;
  if (wkt.substr(0, wkt.rfind(')')).find(';') != kNowhere) return true;
  if (wkt.find('.') != kNowhere) return false;
  for (size_t at = 0; (at = wkt.find_first_of("(,", at)) != kNowhere;) {
    const size_t begin = wkt.find_first_not_of(" \t\r\n+-", ++at);
    if (begin == kNowhere || !is_digit(wkt[begin])) continue;
    const size_t end = wkt.find_first_not_of("0123456789", begin);
    if (end != kNowhere && (wkt[end] == ',' || wkt[end] == ')')) return true;
  }
  return false;
}

}  // namespace

StoredInputScope::StoredInputScope(bool is_stored) : is_stored_(is_stored) { living_scopes() += is_stored_ ? 1 : 0; }
StoredInputScope::~StoredInputScope() { living_scopes() -= is_stored_ ? 1 : 0; }
bool StoredInputScope::active() { return living_scopes() > 0; }

bool implied_alarm_in_first_release(const Scenario& scenario) {
  const auto flees = [](const Behaviour& state) { return state.action == Behaviour::Action::kFlee; };
  return !scenario.alarm && !scenario.hazards.empty() && !scenario.exits.empty() &&
         std::ranges::none_of(scenario.states, flees) &&
         std::ranges::none_of(scenario.journeys, [&](const Journey& journey) {
           return std::ranges::any_of(journey.stops, flees, &Stop::way);
         });
}

const char* unmarked_utf16_of(std::string_view bytes) {
  if (bytes.size() < 2 || (bytes[0] == 0) == (bytes[1] == 0)) return nullptr;
  return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
}

std::string with_decimal_points(std::string_view wkt) {
  std::string text(wkt);
  if (!has_decimal_commas(wkt)) return text;
  bool in_whole_part = false;
  for (size_t i = 0, start = 0; i < text.size(); ++i) {
    if (text[i] == ',' && in_whole_part && is_digit(text[i + 1])) text[i] = '.';
    if (text[i] == ';') text[i] = ',';
    if (std::string_view(" \t\r\n(),").find(text[i]) != std::string_view::npos) start = i + 1;
    in_whole_part = i == start || (in_whole_part && i > start && wkt[i] != ',');
  }
  return text;
}

}  // namespace crowdsim
