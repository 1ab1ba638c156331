#include "render/floor_layout.h"

#include <algorithm>

namespace crowdsim::render {
namespace {

constexpr int32_t kHidden = INT32_MIN;
constexpr double kWindowShape = 1.4;

}  // namespace

FloorLayout::FloorLayout(const Plan& plan, std::optional<uint32_t> floor) : floor_(floor), sheets_(plan.sheets()) {
  const Point low = plan.to_lattice(plan.low()).value_or(Point{});
  const Point high = plan.to_lattice(plan.high()).value_or(Point{});
  const auto floors = static_cast<int32_t>(floor ? 1 : plan.floors());
  const int32_t gap = std::min(std::max(high.x - low.x, high.y - low.y) / 10, 16 << kLatticeBits);
  const Point pitch{high.x - low.x + gap, high.y - low.y + gap};
  const auto wanted = static_cast<int32_t>(std::lround(std::sqrt(kWindowShape * floors * pitch.y / pitch.x)));
  const int32_t columns = std::clamp(wanted, 1, std::min(floors, (INT32_MAX - low.x) / pitch.x));
  const auto offset_of = [&](uint32_t index) {
    const auto i = static_cast<int32_t>(floor ? 0 : index);
    return Point{i % columns * pitch.x, i / columns * pitch.y};
  };
  box_.low = low;
  box_.high = shifted(high, {(columns - 1) * pitch.x, (floors - 1) / columns * pitch.y});
  for (uint32_t i = 0; floors > 1 && i < plan.floors(); ++i) corners_.push_back(shifted({low.x, high.y}, offset_of(i)));

  const int32_t rows = (plan.extent().y - 1) / sheets_.size.y + 1;
  std::vector<Point> moves(static_cast<size_t>(sheets_.columns) * rows, {kHidden, 0});
  for (uint32_t i = 0; i < plan.levels().size(); ++i) {
    const Level& level = plan.levels()[i];
    const auto [lower, upper] = level.is_stair() ? level.floors : std::array{i, i};
    if (floor && floor != lower && floor != upper) continue;
    moves[sheets_.index(level.corner)] = shifted(offset_of(lower), {-level.corner.x, -level.corner.y});
  }
  glBindTexture(GL_TEXTURE_2D, moves_.id());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32I, sheets_.columns, rows, 0, GL_RG_INTEGER, GL_INT, moves.data());
}

void FloorLayout::apply(const Program& program) const {
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, moves_.id());
  glActiveTexture(GL_TEXTURE0);
  program.set("sheet_moves", 1);
  program.set("sheet_size", sheets_.size.x == INT32_MAX ? glm::ivec2(0) : glm::ivec2(sheets_.size.x, sheets_.size.y));
}

}  // namespace crowdsim::render
