#pragma once
#include <cmath>
#include <vector>

namespace crowdsim::study {

/// An estimate is a value with its 95 % confidence interval. NaN stands for what too few values cannot tell.
struct Estimate {
  double value = NAN;
  double low = NAN;
  double high = NAN;
};

/// Returns the sample standard deviation.
double deviation_of(const std::vector<double>& values);
/// Estimates the mean. The interval comes from Student's t distribution.
Estimate mean_of(const std::vector<double>& values);
/// Returns the value that `fraction` of the ascending values lie below, interpolating linearly between two of them.
/// It is infinite if one of those is.
double quantile_of(const std::vector<double>& sorted, double fraction);
/// Estimates that quantile. The interval lies between two order statistics, so it assumes no distribution.
Estimate percentile_of(const std::vector<double>& sorted, double fraction);

}  // namespace crowdsim::study
