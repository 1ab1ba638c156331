#include "tools/report/chart.h"

#include <fmt/format.h>

#include <algorithm>

#include "tools/report/html.h"

namespace crowdsim::report {
namespace {

/// These are Okabe and Ito's colours, which the colour-blind can tell apart.
constexpr std::array<const char*, kMostTraces> kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                        "#e69f00", "#56b4e9", "#333333", "#999933"};

struct Axis {
  double first_pixel;
  double last_pixel;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  double step = 1;

  void take(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  void round_out() {
    step = round_above(high > low ? (high - low) / 8 : 1);
    low = std::floor(low / step + 1e-9) * step;
    high = std::max(std::ceil(high / step - 1e-9) * step, low + step);
  }
  [[nodiscard]] double pixel(double value) const {
    return std::lerp(first_pixel, last_pixel, (value - low) / (high - low));
  }
  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> all(static_cast<size_t>(std::lround((high - low) / step)) + 1);
    for (size_t i = 0; i < all.size(); ++i) all[i] = (std::round(low / step) + static_cast<double>(i)) * step + 0.0;
    return all;
  }
};

std::string frame(const Chart& chart, const Axis& x, const Axis& y) {
  std::string svg;
  for (const double tick : x.ticks())
    svg += fmt::format("<text x={:.1f} y={} text-anchor=middle>{:.8g}</text>", x.pixel(tick), y.first_pixel + 18, tick);
  for (const double tick : y.ticks()) {
    svg += fmt::format(
        "<path d='M{0} {2:.1f}H{1}' stroke='#e4e8ee'/><text x={0} y={2:.1f} dx=-8 dy=4 text-anchor=end>{3:.8g}</text>",
        x.first_pixel, x.last_pixel, y.pixel(tick), tick);
  }
  return svg + fmt::format("<text x=480 y=334 text-anchor=middle>{}</text><text x=0 y=14>{}</text>",
                           escaped(chart.x_label), escaped(chart.y_label));
}

std::string marks(const Trace& trace, const Axis& x, const Axis& y, const char* colour) {
  const auto path = [&](const std::vector<Position>& points) {
    std::string data;
    for (const Position p : points)
      data += fmt::format("{}{:.1f} {:.1f}", data.empty() ? 'M' : 'L', x.pixel(p.x), y.pixel(p.y));
    return data;
  };
  std::string svg;
  if (!trace.band.empty()) svg += fmt::format("<path d='{}Z' fill='{}' opacity=0.2 />", path(trace.band), colour);
  if (trace.form == Trace::Form::kBars) {
    for (size_t i = 1; i < trace.points.size(); ++i) {
      const auto [from, height] = trace.points[i - 1];
      const double to = trace.points[i].x;
      svg += fmt::format("<path d='{}' fill='{}' stroke='#fff'/>",
                         path({{from, 0}, {from, height}, {to, height}, {to, 0}}), colour);
    }
    return svg;
  }
  svg += fmt::format("<path d='{}' fill=none stroke='{}' stroke-width=2 />", path(trace.points), colour);
  for (size_t i = 0; (trace.form == Trace::Form::kDots || trace.points.size() == 1) && i < trace.points.size(); ++i)
    svg += fmt::format("<circle cx={:.1f} cy={:.1f} r=3.5 fill='{}'/>", x.pixel(trace.points[i].x),
                       y.pixel(trace.points[i].y), colour);
  return svg;
}

}  // namespace

double round_above(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double times : {1, 2, 5}) {
    if (times * power >= least) return times * power;
  }
  return 10 * power;
}

std::string drawn(const Chart& chart) {
  Axis x{70, 875};
  Axis y{295, 30};
  for (const Trace& trace : chart.traces) {
    for (const auto* points : {&trace.points, &trace.band}) {
      for (const Position p : *points) {
        x.take(p.x);
        y.take(p.y);
      }
    }
  }
  if (x.low > x.high) return "";
  if (chart.y_from_zero) y.take(0);
  x.round_out();
  y.round_out();
  std::string svg = frame(chart, x, y);
  std::vector<std::pair<std::string, std::string>> labels;
  for (size_t i = 0; i < chart.traces.size(); ++i) {
    const char* colour = kColours.at(i % kMostTraces);
    svg += marks(chart.traces[i], x, y, colour);
    if (!chart.traces[i].label.empty()) labels.emplace_back(colour, chart.traces[i].label);
  }
  return fmt::format("<svg viewBox='0 0 900 340' font-size=13 fill='#566070' role=img aria-label='{}'>{}</svg>{}",
                     escaped(chart.y_label), svg, legend(labels));
}

}  // namespace crowdsim::report
