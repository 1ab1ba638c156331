#pragma once
#include <cmath>
#include <vector>

namespace crowdsim::study {

/// With its 95 % confidence interval. NaN stands for what too few values cannot tell.
struct Estimate {
  double value = NAN;
  double low = NAN;
  double high = NAN;
};

double deviation_of(const std::vector<double>& values);
/// The interval is Student's.
Estimate mean_of(const std::vector<double>& values);
/// Linear between the ranks of ascending values.
double quantile_of(const std::vector<double>& sorted, double local_rank);
/// The interval lies between two of the values, and assumes no distribution.
Estimate percentile_of(const std::vector<double>& sorted, double local_rank);

}  // namespace crowdsim::study
