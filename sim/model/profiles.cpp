#include "sim/model/profiles.h"

namespace crowdsim {

const std::vector<Profile>& profiles() {
  auto g = [](const char* n, double d) { return getenv(n) ? atof(getenv(n)) : d; }; const double m = g("x_speed", 1.34), s = g("x_sd", 0.26); using Kind = Distribution::Kind;
  static const std::vector<Profile> all{
      {"adults", {Kind::kNormal, m, s, m - 2 * s, m + 2 * s}, Distribution::constant(g("x_radius", 0.18))},
      {"children", {Kind::kUniform, 0.9, 0, 0.6, 1.2}, Distribution::constant(0.15)},
      {"elderly", {Kind::kNormal, 1.0, 0.2, 0.6, 1.4}, Distribution::constant(0.18)},
      {"reduced_mobility", {Kind::kUniform, 0.61, 0, 0.46, 0.76}, Distribution::constant(0.22)},
  };
  return all;
}

}  // namespace crowdsim
