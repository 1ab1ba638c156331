#include "tools/study/estimate.h"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace crowdsim::study {
namespace {

namespace policies = boost::math::policies;
/// Boost would work in long double, whose width differs between processors, and which Valgrind does not emulate.
using InDoubles = policies::promote_double<false>;

/// A 95 % interval leaves this probability on each side.
constexpr double kTail = 0.025;

double average(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Returns the largest k such that fewer than k of `count` trials succeed with a probability of at most kTail.
size_t binomial_rank(size_t count, double chance) {
  using RoundUp = policies::policy<InDoubles, policies::discrete_quantile<policies::integer_round_up>>;
  const boost::math::binomial_distribution<double, RoundUp> successes(static_cast<double>(count), chance);
  return static_cast<size_t>(quantile(successes, kTail));
}

}  // namespace

double deviation_of(const std::vector<double>& values) {
  if (values.size() < 2) return NAN;
  const double mean = average(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

Estimate mean_of(const std::vector<double>& values) {
  if (values.empty()) return {};
  const double mean = average(values);
  if (values.size() == 1) return {mean};
  const boost::math::students_t_distribution<double, policies::policy<InDoubles>> student(
      static_cast<double>(values.size() - 1));
  const double margin = quantile(student, 1 - kTail) * deviation_of(values) / std::sqrt(values.size());
  return {mean, mean - margin, mean + margin};
}

double quantile_of(const std::vector<double>& sorted, double fraction) {
  if (sorted.empty()) return NAN;
  const double rank = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(rank);
  const double above = sorted[static_cast<size_t>(std::ceil(rank))];
  return std::isinf(above) ? above : std::lerp(sorted[below], above, rank - std::floor(rank));
}

Estimate percentile_of(const std::vector<double>& sorted, double fraction) {
  const size_t from_bottom = binomial_rank(sorted.size(), fraction);
  const size_t from_top = binomial_rank(sorted.size(), 1 - fraction);
  return {quantile_of(sorted, fraction), from_bottom == 0 ? NAN : sorted[from_bottom - 1],
          from_top == 0 ? NAN : sorted[sorted.size() - from_top]};
}

}  // namespace crowdsim::study
