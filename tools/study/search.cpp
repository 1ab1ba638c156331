#include "tools/study/search.h"

#include <algorithm>
#include <cmath>

namespace crowdsim::study {

Search::Search(std::vector<Range> ranges, const Choice& start) : ranges_(std::move(ranges)) {
  for (auto& [name, values] : ranges_) {
    std::ranges::sort(values);
    const double wanted = start.contains(name) ? start.at(name) : values[values.size() / 2];
    best_.push_back(std::ranges::min_element(values, {}, [&](double value) { return std::abs(value - wanted); }) -
                    values.begin());
    strides_.push_back(std::max<ptrdiff_t>(std::ssize(values) / 4, 1));
  }
}

double Search::cost() const { return costs_.contains(best()) ? costs_.at(best()) : HUGE_VAL; }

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

std::vector<Choice> Search::next() {
  for (;;) {
    const std::vector<Spot> spots = pattern();
    std::vector<Choice> untried;
    for (const Spot& spot : spots) {
      if (!costs_.contains(choice_at(spot))) untried.push_back(choice_at(spot));
    }
    if (!untried.empty()) return untried;
    const Spot winner = std::ranges::min(spots, {}, [&](const Spot& spot) { return costs_.at(choice_at(spot)); });
    if (winner == best_) {
      if (std::ranges::max(strides_) == 1) return {};
      for (ptrdiff_t& stride : strides_) stride = std::max<ptrdiff_t>(stride / 2, 1);
    }
    best_ = winner;
  }
}

}  // namespace crowdsim::study
