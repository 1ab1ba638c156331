#include "sim/import/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/core/limits.h"
#include "sim/core/text.h"
#include "sim/io/image_rows.h"

namespace crowdsim {
namespace {

/// This tolerance is in pixels, and is less than half of the thinnest line.
constexpr double kStraightening = 0.33;
/// A dark spot that is smaller in both measures is dirt.
constexpr double kSpeckMetres = 0.1;
constexpr double kSpeckPixels = 3;

/// Replaces the stairs of a slanted edge by the middles of their steps.
Path smoothed(const Path& corners) {
  const size_t n = corners.size();
  const auto along = [&](size_t i) {
    return Position{corners[(i + 1) % n].x - corners[i % n].x, corners[(i + 1) % n].y - corners[i % n].y};
  };
  const auto is_step = [&](size_t i) {
    const Position before = along(i + n - 1);
    const Position after = along(i + 1);
    return std::abs(along(i).x + along(i).y) == 1 && before.x * after.x + before.y * after.y > 0;
  };
  Path path;
  for (size_t i = 0; i < n; ++i) {
    if (is_step(i)) {
      path.push_back({corners[i].x + along(i).x / 2, corners[i].y + along(i).y / 2});
    } else if (!is_step(i + n - 1)) {
      path.push_back(corners[i]);
    }
  }
  return path.size() < 4 ? corners : path.size() > 8 ? simplified(path, kStraightening) : path;
}

double size_of(const Path& ring) {
  const auto [left, right] = std::ranges::minmax(ring, {}, &Position::x);
  const auto [top, bottom] = std::ranges::minmax(ring, {}, &Position::y);
  return std::max(right.x - left.x, bottom.y - top.y);
}

}  // namespace

/// Finds the connected parts of the floor by union-find over the runs, and follows their contours.
class Bitmap::Tracer {
 public:
  explicit Tracer(const Bitmap& bitmap)
      : runs_(bitmap.runs_), starts_(bitmap.row_starts_), parents_(runs_.size()), traced_(runs_.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    for (size_t row = 1; row + 1 < starts_.size(); ++row) {
      for (size_t above = starts_[row - 1], run = starts_[row]; above < starts_[row] && run < starts_[row + 1];) {
        if (runs_[above].from < runs_[run].to && runs_[run].from < runs_[above].to)
          parents_[part_of(run)] = part_of(above);
        ++(runs_[above].to < runs_[run].to ? above : run);
      }
    }
  }

  /// Calls visit(part, corners) for each ring. A part's outline comes before its holes.
  void for_each_ring(const std::function<void(uint32_t, const Path&)>& visit) {
    for (size_t row = 0; row + 1 < starts_.size(); ++row) {
      for (size_t run = starts_[row]; run < starts_[row + 1]; ++run) {
        if (!traced_[run]) visit(part_of(run), ring_from(runs_[run].from, static_cast<int32_t>(row)));
      }
    }
  }

 private:
  uint32_t part_of(size_t run) {
    while (parents_[run] != run) run = parents_[run] = parents_[parents_[run]];
    return static_cast<uint32_t>(run);
  }

  [[nodiscard]] std::optional<size_t> run_at(int32_t x, int32_t y) const {
    if (y < 0 || y + 1 >= std::ssize(starts_)) return {};
    const std::span row = std::span(runs_).subspan(starts_[y], starts_[y + 1] - starts_[y]);
    const auto found = std::ranges::upper_bound(row, x, {}, &Run::to);
    if (found == row.end() || found->from > x) return {};
    return starts_[y] + (found - row.begin());
  }

  /// Follows a contour between the pixels, starting down the left edge of a run and keeping the floor on the same hand.
  Path ring_from(int32_t x0, int32_t y0) {
    Path corners;
    int32_t x = x0;
    int32_t y = y0;
    int32_t dx = 0;
    int32_t dy = 1;
    const auto ahead = [&](int32_t side) { return run_at(x + (dx + side * dy - 1) / 2, y + (dy - side * dx - 1) / 2); };
    do {
      if (dy == 1) traced_[ahead(1).value_or(0)] = true;
      x += dx;
      y += dy;
      const int32_t turn = !ahead(1) ? 1 : ahead(-1) ? -1 : 0;
      if (turn == 0) continue;
      dx = turn * std::exchange(dy, -turn * dx);
      corners.push_back({1.0 * x, 1.0 * y});
    } while (x != x0 || y != y0 || dy != 1);
    return corners;
  }

  const std::vector<Run>& runs_;
  const std::vector<size_t>& starts_;
  std::vector<uint32_t> parents_;
  std::vector<bool> traced_;  ///< It says whether a run's left edge is part of a ring yet.
};

void Bitmap::add_row(const std::vector<bool>& floor) {
  for (int32_t x = 0; x < std::ssize(floor); ++x) {
    if (!floor[x]) continue;
    if (x == 0 || !floor[x - 1]) runs_.push_back({x, x});
    ++runs_.back().to;
  }
  row_starts_.push_back(runs_.size());
  if (runs_.size() > kMostPictureEdges)
    throw InputError(fmt::format("it changes between dark and light more than the limit of {} times",
                                 with_commas(2 * kMostPictureEdges)));
}

ImportedScenario Bitmap::traced(double metres_per_pixel, const PlanOptions& options) const {
  const auto height = static_cast<double>(row_starts_.size() - 1);
  std::map<uint32_t, std::vector<Path>> parts;
  size_t specks = 0;
  size_t vertices = 0;
  Tracer(*this).for_each_ring([&](uint32_t part, const Path& corners) {
    require_few_vertices(vertices += 1 + corners.size() / 16);
    if (size_of(corners) < std::min(kSpeckPixels, kSpeckMetres / metres_per_pixel)) {
      ++specks;
      return;
    }
    Path& ring = parts[part].emplace_back(smoothed(corners));
    for (Position& p : ring) p = {p.x * metres_per_pixel, (height - p.y) * metres_per_pixel};
    require_few_vertices(vertices += ring.size());
  });
  std::vector<Shape> shapes;
  shapes.reserve(parts.size());
  size_t repairs = 0;
  for (const auto& [part, rings] : parts)
    std::ranges::copy(Shape::mended(rings, repairs).split(), std::back_inserter(shapes));
  std::vector<std::string> notes{"guessed that all that is light is floor, also outside the walls"};
  if (specks > 0) notes.push_back("ignored " + count_of(specks, "speck"));
  std::vector<Shape> floor = without_scraps(shapes, notes);
  return {std::move(floor), options, notes};
}

ImportedScenario read_picture(const PlanRequest& request) {
  const std::string name = request.file.string();
  const double scale = request.options.scale.value_or(0);
  const auto begin = [&](ImageSize size) {
    if (scale == 0) {
      throw InputError(name, fmt::format("a picture needs a scale in metres a pixel: {} would make it {:g} x {:g} m",
                                         request.spelled({.scale = 0.05}), 0.05 * size.width, 0.05 * size.height));
    }
    if (scale * std::max(size.width, size.height) > kLargestExtent)
      throw InputError(name, fmt::format("at this scale it is larger than the limit of {} m", kLargestExtent));
  };
  Bitmap bitmap;
  std::vector<bool> floor;
  read_rows(request.file, kMostPlanPixels, begin, [&](std::span<const Rgba> pixels) {
    floor.resize(pixels.size());
    for (size_t x = 0; x < pixels.size(); ++x) {
      const auto [red, green, blue, alpha] = pixels[x];
      const int darkness = 255 - (299 * red + 587 * green + 114 * blue) / 1000;
      floor[x] = darkness * alpha < 128 * 255;
    }
    in_file(request, [&] { bitmap.add_row(floor); });
    return true;
  });
  return in_file(request, [&] { return bitmap.traced(scale, request.options); });
}

}  // namespace crowdsim
