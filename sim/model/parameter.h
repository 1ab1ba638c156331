#pragma once
#include <string_view>

namespace crowdsim {

/// One settable number of a model. The scenario reader, the sliders and the law all take it from here.
template <class Values>
struct ParameterOf {
  using Field = float Values::*;
  std::string_view name;
  Field value;
  double min;
  double max;
  std::string_view unit;
  std::string_view meaning;
};

/// No law reaches farther than this, in metres.
inline constexpr double kLongestRange = 4;

}  // namespace crowdsim
