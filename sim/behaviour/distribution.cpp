#include "sim/behaviour/distribution.h"

#include <algorithm>
#include <numbers>

namespace crowdsim {
namespace {

using Kind = Distribution::Kind;

/// Returns the variance of the logarithm of a log-normal value.
double log_variance(const Distribution& d) { return std::log1p(d.sd * d.sd / (d.mean * d.mean)); }

/// This cumulative distribution function returns the fraction of draws below `value`, ignoring the bounds.
double fraction_below(const Distribution& d, double value) {
  if (d.kind == Kind::kExponential) return -std::expm1(-value / d.mean);
  const double deviations = d.kind == Kind::kNormal
                                ? (value - d.mean) / d.sd
                                : (std::log(value / d.mean) + log_variance(d) / 2) / std::sqrt(log_variance(d));
  return std::erfc(-deviations / std::numbers::sqrt2) / 2;
}

}  // namespace

double sample(const Distribution& d, Random random) {
  if (d.kind == Kind::kUniform || d.kind == Kind::kExponential) return quantile(d, random.uniform());
  for (int attempt = 0; d.kind != Kind::kConstant && attempt < 1000; ++attempt) {
    const double normal = random.normal();
    const double value = d.kind == Kind::kNormal
                             ? d.mean + d.sd * normal
                             : d.mean * std::exp(std::sqrt(log_variance(d)) * normal - log_variance(d) / 2);
    if (value >= d.min && value <= d.max) return value;
  }
  return std::clamp(d.mean, d.min, d.max);
}

double quantile(const Distribution& d, double fraction) {
  if (d.kind == Kind::kUniform) return d.min + (d.max - d.min) * fraction;
  if (d.kind == Kind::kConstant || d.sd == 0) return std::clamp(d.mean, d.min, d.max);
  const double wanted = std::lerp(fraction_below(d, d.min), fraction_below(d, d.max), fraction);
  double low = d.min;
  double high = d.max;
  for (int halving = 0; halving < 48; ++halving) {
    const double middle = (low + high) / 2;
    (fraction_below(d, middle) < wanted ? low : high) = middle;
  }
  return low;
}

}  // namespace crowdsim
