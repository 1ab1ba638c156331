#include "sim/behaviour/distribution.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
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

/// Returns the integral of x^power, for a power of 0, 1 or 2, over the draws below `value`, up to a constant.
double partial_moment(const Distribution& d, int power, double value) {
  if (d.kind == Kind::kExponential) {
    const std::array factors{1.0, value + d.mean, value * value + 2 * d.mean * (value + d.mean)};
    return std::isinf(value) ? 0 : -std::exp(-value / d.mean) * factors.at(power);
  }
  if (d.kind == Kind::kLogNormal) {
    const double variance = log_variance(d);
    return std::pow(d.mean, power) * std::exp(power * (power - 1) * variance / 2) *
           fraction_below(d, value * std::exp(-power * variance));
  }
  const double below = fraction_below(d, value) * std::array{1.0, d.mean, d.mean * d.mean + d.sd * d.sd}.at(power);
  if (power == 0 || std::isinf(value)) return below;
  const double height = std::exp(-std::pow((value - d.mean) / d.sd, 2) / 2) / std::sqrt(2 * std::numbers::pi);
  return below - d.sd * height * (power == 1 ? 1 : value + d.mean);
}

void check_truncation(const std::optional<Distribution>& given, const char* key, const std::string& place,
                      std::vector<std::string>& warnings) {
  if (!given || given->kind == Kind::kConstant || given->kind == Kind::kUniform || given->sd == 0) return;
  const Distribution& d = *given;
  const auto moment = [&](int power) { return partial_moment(d, power, d.max) - partial_moment(d, power, d.min); };
  const bool is_point = moment(0) < 1e-9;
  const double mean = is_point ? std::clamp(d.mean, d.min, d.max) : moment(1) / moment(0);
  const double sd = is_point ? 0 : std::sqrt(std::max(moment(2) / moment(0) - mean * mean, 0.0));
  // Cutting a normal distribution at two standard deviations, as is usual for speeds, narrows it by 12 %.
  if (std::abs(mean - d.mean) <= 0.02 * d.mean && sd >= 0.85 * d.sd) return;
  warnings.push_back(fmt::format(
      "{}: '{}' is cut off at {:.4g} and {:.4g}, so its mean is {:.3g} and its sd {:.3g}, not {:g} and {:g}{}", place,
      key, d.min, d.max, mean, sd, d.mean, d.sd,
      d.kind == Kind::kNormal && d.mean < 3 * d.sd ? "; a log-normal distribution can be this wide" : ""));
}

}  // namespace

std::vector<std::string> truncation_warnings(const Scenario& scenario) {
  std::vector<std::string> warnings;
  for (const Crowd& crowd : scenario.crowds) {
    check_truncation(crowd.speed, "speed", crowd.name.place, warnings);
    check_truncation(crowd.radius, "radius", crowd.name.place, warnings);
    check_truncation(crowd.premovement, "premovement", crowd.name.place, warnings);
    // A mean at the least size asks for mostly that size, and for a few larger groups.
    if (crowd.groups && crowd.groups->mean > crowd.groups->min)
      check_truncation(crowd.groups, "groups", crowd.name.place, warnings);
  }
  for (const Counter& counter : scenario.counters)
    check_truncation(counter.service, "service", counter.name.place, warnings);
  for (const Behaviour& state : scenario.states) {
    for (const Transition& transition : state.next) {
      check_truncation(transition.after, "after", transition.place, warnings);
      check_truncation(transition.delay, "delay", transition.place, warnings);
    }
  }
  for (const Journey& journey : scenario.journeys) {
    for (const Stop& stop : journey.stops) check_truncation(stop.wait, "wait", stop.way.name.place, warnings);
  }
  if (scenario.alarm) check_truncation(scenario.alarm->delay, "delay", scenario.alarm->place, warnings);
  return warnings;
}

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
