// This is a pattern search over the values of some ranges. Each round tries one and two strides either way along each
// range, and moves to the best of those, or halves the strides if none is better. Near a flat minimum chance decides
// that, so at the end it prefers the bottom of a parabola through what it has seen, unless that is clearly worse.
#pragma once
#include <optional>

#include "tools/study/estimate.h"
#include "tools/study/range.h"

namespace crowdsim::study {

class Search {
 public:
  /// It starts at the values nearest to `start`, or in the middle of a range that this does not name.
  Search(std::vector<Range> ranges, const Choice& start);

  [[nodiscard]] Choice best() const { return choice_at(best_); }
  /// The best cost is infinite until a choice has had a finite one.
  [[nodiscard]] double cost() const;
  /// Returns the choices whose costs it needs next, and none at the end.
  std::vector<Choice> next();
  /// A cost of infinity rules the choice out.
  void learn(const Choice& choice, const Estimate& cost) { costs_[choice] = cost; }

 private:
  using Spot = std::vector<ptrdiff_t>;  ///< It holds an index into each range.

  [[nodiscard]] Choice choice_at(const Spot& spot) const;
  /// The best spot itself comes first in the list.
  [[nodiscard]] std::vector<Spot> pattern() const;
  /// Returns the parabola's bottom along one range, or the best index if the costs round that form no bowl.
  [[nodiscard]] ptrdiff_t fitted_index(size_t range) const;
  std::vector<Choice> settle();

  std::vector<Range> ranges_;
  Spot best_;
  Spot strides_;
  std::map<Choice, Estimate> costs_;
  std::optional<Spot> fitted_;
};

}  // namespace crowdsim::study
