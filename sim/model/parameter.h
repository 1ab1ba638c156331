#pragma once
#include <string_view>

namespace crowdsim {

/// This defines one parameter of a movement model. The scenario reader, the sliders and the model all take it from
/// here.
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

/// No movement model reaches farther than this many metres.
inline constexpr double kLongestRange = 4;

}  // namespace crowdsim
