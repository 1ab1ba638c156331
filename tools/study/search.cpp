#include "tools/study/search.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

namespace crowdsim::study {
namespace {

ptrdiff_t nearest(const std::vector<double>& values, double wanted) {
  return std::ranges::min_element(values, {}, [&](double value) { return std::abs(value - wanted); }) - values.begin();
}

}  // namespace

Search::Search(std::vector<Range> ranges, const Choice& start) : ranges_(std::move(ranges)) {
  for (auto& [name, values] : ranges_) {
    std::ranges::sort(values);
    const double wanted = start.contains(name) ? start.at(name) : values[values.size() / 2];
    best_.push_back(nearest(values, wanted));
    strides_.push_back(std::max<ptrdiff_t>(std::ssize(values) / 4, 1));
  }
}

double Search::cost() const { return costs_.contains(best()) ? costs_.at(best()).value : HUGE_VAL; }

Choice Search::choice_at(const Spot& spot) const {
  Choice choice;
  for (size_t i = 0; i < spot.size(); ++i) choice[ranges_[i].name] = ranges_[i].values[spot[i]];
  return choice;
}

std::vector<Search::Spot> Search::pattern() const {
  std::vector<Spot> spots{best_};
  for (size_t i = 0; i < ranges_.size(); ++i) {
    for (const int strides : {-1, 1, -2, 2}) {
      Spot spot = best_;
      spot[i] = std::clamp<ptrdiff_t>(spot[i] + strides * strides_[i], 0, std::ssize(ranges_[i].values) - 1);
      if (std::ranges::count(spots, spot) == 0) spots.push_back(spot);
    }
  }
  return spots;
}

ptrdiff_t Search::fitted_index(size_t range) const {
  constexpr double kBasin = 6;  // It reaches so many margins of error above the best cost.
  constexpr int kLeastPoints = 5;
  const Estimate least = costs_.at(best());
  const auto& [name, values] = ranges_[range];
  glm::dmat3 normal(0);
  glm::dvec3 moments(0);
  std::vector<double> tried;
  for (Choice choice = best(); const double value : values) {
    choice[name] = value;
    const auto found = costs_.find(choice);
    const bool in_basin =
        found != costs_.end() && found->second.value <= least.value + kBasin * (least.high - least.value);
    if (!in_basin) continue;
    const double x = tried.emplace_back(value) - values[best_[range]];
    normal += glm::outerProduct(glm::dvec3(1, x, x * x), glm::dvec3(1, x, x * x));
    moments += glm::dvec3(1, x, x * x) * (found->second.value - least.value);
  }
  if (tried.size() < kLeastPoints) return best_[range];
  const glm::dvec3 parabola = glm::inverse(normal) * moments;
  const double bottom = values[best_[range]] - parabola[1] / (2 * parabola[2]);
  return parabola[2] > 0 && bottom > tried.front() && bottom < tried.back() ? nearest(values, bottom) : best_[range];
}

std::vector<Choice> Search::settle() {
  Spot& fitted = fitted_ ? *fitted_ : fitted_.emplace();
  while (fitted.size() < ranges_.size()) fitted.push_back(fitted_index(fitted.size()));
  const auto found = costs_.find(choice_at(fitted));
  if (found == costs_.end()) return {choice_at(fitted)};
  if (found->second.low <= costs_.at(best()).high) best_ = fitted;
  return {};
}

std::vector<Choice> Search::next() {
  while (!fitted_) {
    const std::vector<Spot> spots = pattern();
    std::vector<Choice> untried;
    for (const Spot& spot : spots) {
      if (!costs_.contains(choice_at(spot))) untried.push_back(choice_at(spot));
    }
    if (!untried.empty()) return untried;
    const Spot winner = std::ranges::min(spots, {}, [&](const Spot& spot) { return costs_.at(choice_at(spot)).value; });
    if (winner == best_) {
      if (std::ranges::max(strides_) == 1) break;
      for (ptrdiff_t& stride : strides_) stride = std::max<ptrdiff_t>(stride / 2, 1);
    }
    best_ = winner;
  }
  return settle();
}

}  // namespace crowdsim::study
