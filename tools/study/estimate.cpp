#include "tools/study/estimate.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace crowdsim::study {
namespace {

constexpr double kTail = 0.025;

double average(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The probability that |t| < sqrt(freedom) tan(angle), which is a finite series for a whole number of degrees.
double student_within(double angle, size_t freedom) {
  const double cosine = std::cos(angle);
  double sum = 0;
  double term = freedom % 2 == 0 ? 1 : cosine;
  for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  return freedom % 2 == 0 ? std::sin(angle) * sum : (angle + std::sin(angle) * sum) * 2 / std::numbers::pi;
}

double student_limit(size_t freedom) {
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int i = 0; i < 50; ++i) {
    const double middle = (low + high) / 2;
    (student_within(middle, freedom) < 1 - 2 * kTail ? low : high) = middle;
  }
  return std::sqrt(static_cast<double>(freedom)) * std::tan(low);
}

/// The largest k such that fewer than k of `count` trials succeed with a probability of at most kTail.
size_t binomial_rank(size_t count, double chance) {
  double below = 0;
  double logarithm = static_cast<double>(count) * std::log1p(-chance);
  for (size_t k = 0; k < count; ++k) {
    below += std::exp(logarithm);
    if (below > kTail) return k;
    logarithm += std::log(static_cast<double>(count - k) / static_cast<double>(k + 1) * chance / (1 - chance));
  }
  return count;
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
  const double margin = student_limit(values.size() - 1) * deviation_of(values) / std::sqrt(values.size());
  return {mean, mean - margin, mean + margin};
}

double quantile_of(const std::vector<double>& sorted, double local_rank) {
  if (sorted.empty()) return NAN;
  const double rank = local_rank * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(rank);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], rank - std::floor(rank));
}

Estimate percentile_of(const std::vector<double>& sorted, double local_rank) {
  const size_t from_bottom = binomial_rank(sorted.size(), local_rank);
  const size_t from_top = binomial_rank(sorted.size(), 1 - local_rank);
  return {quantile_of(sorted, local_rank), from_bottom == 0 ? NAN : sorted[from_bottom - 1],
          from_top == 0 ? NAN : sorted[sorted.size() - from_top]};
}

}  // namespace crowdsim::study
