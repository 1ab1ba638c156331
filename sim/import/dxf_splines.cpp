#include "sim/import/dxf_splines.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/core/text.h"

namespace crowdsim {
namespace {

constexpr size_t kLinesInSpan = 8;
constexpr size_t kHighestDegree = 11;

/// Returns a Catmull-Rom curve. Programs differ in how they interpolate, so no curve is the right one.
Path through(const Path& fits, bool closed) {
  const ptrdiff_t count = std::ssize(fits);
  const auto fit = [&](ptrdiff_t i) {
    return fits[closed ? (i + count) % count : std::clamp<ptrdiff_t>(i, 0, count - 1)];
  };
  Path path;
  for (ptrdiff_t i = 0; i < (closed ? count : count - 1); ++i) {
    for (size_t part = 0; part < kLinesInSpan; ++part) {
      const double t = static_cast<double>(part) / kLinesInSpan;
      const auto blend = [&](double Position::* axis) {
        const auto [a, b, c, d] = std::array{fit(i - 1).*axis, fit(i).*axis, fit(i + 1).*axis, fit(i + 2).*axis};
        return b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2;
      };
      path.push_back({blend(&Position::x), blend(&Position::y)});
    }
  }
  if (count > 0) path.push_back(closed ? fits.front() : fits.back());
  return path;
}

}  // namespace

void DxfSpline::take(int code, std::string_view value) {
  const double number = number_from(value).value_or(0);
  if (code == 70) flags_ = static_cast<int>(std::clamp(number, 0.0, 1e6));
  if (code == 71) degree_ = static_cast<size_t>(std::clamp(number, 1.0, double{kHighestDegree}));
  if (code == 40) knots_.push_back(number);
  if (code == 41) weights_.push_back(number);
  Path& points = code % 10 == 0 ? controls_ : fits_;
  if (code == 10 || code == 11) points.push_back({number, 0});
  if ((code == 20 || code == 21) && !points.empty()) points.back().y = number;
}

/// Evaluates the spline by de Boor's algorithm.
Position DxfSpline::at(double knot) const {
  const auto after = static_cast<size_t>(std::ranges::upper_bound(knots_, knot) - knots_.begin());
  const size_t first = std::clamp(after, degree_ + 1, controls_.size()) - 1 - degree_;
  std::array<std::array<double, 3>, kHighestDegree + 1> mixed{};
  for (size_t i = 0; i <= degree_; ++i) {
    const double weight = weights_.size() == controls_.size() ? weights_[first + i] : 1;
    mixed.at(i) = {controls_[first + i].x * weight, controls_[first + i].y * weight, weight};
  }
  for (size_t round = 1; round <= degree_; ++round) {
    for (size_t i = degree_; i >= round; --i) {
      const double span = knots_[first + i + 1 + degree_ - round] - knots_[first + i];
      const double fraction = span > 0 ? (knot - knots_[first + i]) / span : 0;
      for (size_t k = 0; k < 3; ++k) mixed.at(i).at(k) = std::lerp(mixed.at(i - 1).at(k), mixed.at(i).at(k), fraction);
    }
  }
  const auto [x, y, weight] = mixed.at(degree_);
  return {x / weight, y / weight};
}

std::optional<std::string> DxfSpline::replacement() const {
  const bool closed = (flags_ & 3) != 0;
  const bool complete =
      controls_.size() > degree_ && knots_.size() == controls_.size() + degree_ + 1 && std::ranges::is_sorted(knots_);
  if (complete && !closed) return {};
  Path path;
  if (complete) {
    const size_t lines = kLinesInSpan * controls_.size();
    path.reserve(lines);
    for (size_t i = 0; i < lines; ++i)
      path.push_back(at(
          std::lerp(knots_[degree_], knots_[controls_.size()], static_cast<double>(i) / static_cast<double>(lines))));
  } else {
    path = through(fits_.empty() ? controls_ : fits_, closed);
  }
  if (path.size() < 2) return "";
  std::string text = fmt::format("90\n{}\n70\n{:d}\n", path.size(), closed);
  for (const Position p : path) text += fmt::format("10\n{}\n20\n{}\n", p.x, p.y);
  return text;
}

}  // namespace crowdsim
