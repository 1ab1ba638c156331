#pragma once
#include "crowdsim/scenario.h"

namespace crowdsim::report {

struct Trace {
  enum class Form { kLine, kDots, kBars };
  std::string label;  ///< It may be empty.
  std::vector<Position> points;
  std::vector<Position> band{};  ///< This polygon outlines the spread of the values.
  Form form = Form::kLine;       ///< Bars stand between each point and the next.
};

struct Chart {
  std::string x_label;
  std::string y_label;
  std::vector<Trace> traces{};
  bool y_from_zero = true;
};

/// More traces than this share colours.
inline constexpr size_t kMostTraces = 8;

/// Returns the chart and its legend as SVG, or nothing if it has no point.
std::string drawn(const Chart& chart);

/// Returns the smallest of 1, 2, 5, 10 and so on, or their tenths, that is at least this value.
double round_above(double least);

}  // namespace crowdsim::report
