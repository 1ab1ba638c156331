// A pattern search over the values of some ranges. Each round tries one and two strides either way along each range,
// and moves to the best of those, or halves the strides if none is better. Near a flat minimum chance decides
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
  /// Infinite until a choice has had a finite one.
  [[nodiscard]] double cost() const;
  /// The choices whose costs it needs next. None at the end.
  std::vector<Choice> next();
  /// Infinity rules the choice out.
  void learn(const Choice& choice, const Estimate& cost) { costs_[choice] = cost; }

 private:
  using Spot = std::vector<ptrdiff_t>;  ///< An index into each range.

  [[nodiscard]] Choice choice_at(const Spot& spot) const;
  /// The best itself comes first.
  [[nodiscard]] std::vector<Spot> pattern() const;
  /// Along one range; that of the best if the costs round it form no bowl.
  [[nodiscard]] ptrdiff_t fitted_index(size_t range) const;
  std::vector<Choice> settle();

  std::vector<Range> ranges_;
  Spot best_;
  Spot strides_;
  std::map<Choice, Estimate> costs_;
  std::optional<Spot> fitted_;
};

}  // namespace crowdsim::study
