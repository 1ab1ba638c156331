#include <algorithm>

#include "crowdsim/measurement.h"

namespace crowdsim {
namespace {

/// Returns the longest gap, in steps, that is still part of a stream. The usual gap is taken over several people, so
/// that the pauses of lanes that serve in step do not count as idle.
double longest_busy_gap(const std::vector<Crossing>& crossings) {
  constexpr double kUsualGaps = 15;
  constexpr double kLeastSeconds = 5;
  const size_t people = std::clamp<size_t>(crossings.size() / 5, 1, 8);
  std::vector<uint32_t> spans;
  for (size_t i = people; i < crossings.size(); ++i) spans.push_back(crossings[i].step - crossings[i - people].step);
  const auto median = spans.begin() + std::ssize(spans) / 2;
  std::ranges::nth_element(spans, median);
  return std::max(kUsualGaps * *median / static_cast<double>(people), kLeastSeconds * kStepsPerSecond);
}

}  // namespace

std::optional<Flow> steady_flow(const std::vector<Crossing>& crossings) {
  if (crossings.size() < 2) return std::nullopt;
  const double longest = longest_busy_gap(crossings);
  size_t people = 0;
  double seconds = 0;
  Flow flow;
  for (size_t begin = 0, end = 1; end <= crossings.size(); ++end) {
    if (end < crossings.size() && crossings[end].step - crossings[end - 1].step <= longest) continue;
    const size_t first = begin + (end - begin + 9) / 10 - 1;
    const size_t last = begin + (9 * (end - begin) + 9) / 10 - 1;
    begin = end;
    if (crossings[first].step == crossings[last].step) continue;
    if (people == 0) flow.from = crossings[first].time();
    flow.to = crossings[last].time();
    people += last - first;
    seconds += flow.to - crossings[first].time();
  }
  if (people == 0) return std::nullopt;
  flow.per_second = static_cast<double>(people) / seconds;
  return flow;
}

}  // namespace crowdsim
