#include "sim/behaviour/queue_lines.h"

#include <algorithm>
#include <map>
#include <numbers>

#include "sim/nav/gap.h"
#include "sim/nav/sight.h"

namespace crowdsim {
namespace {

/// A new spot keeps so many metres from a wall, and leaves a passage of so many on one side or ahead.
constexpr float kWallRoom = 0.3F;
constexpr float kPassage = 1.1F;
/// A row folds back after so many metres, if it can.
constexpr float kLongestRow = 15;
/// A line may leave a gap of so many metres, as at a doorway.
constexpr float kWidestGap = 4;

/// This is the floor with what the lines must avoid.
class QueueSite {
 public:
  explicit QueueSite(const Plan& plan) : walls_(plan.walls().view()), floor_(plan.walkable()) {}

  void add(KeepClear disc) {
    const Point low = bucket_of(disc.centre + Vec{-disc.radius, -disc.radius});
    const Point high = bucket_of(disc.centre + Vec{disc.radius, disc.radius});
    for (int32_t y = low.y; y <= high.y; ++y) {
      for (int32_t x = low.x; x <= high.x; ++x) discs_[{x, y}].push_back(disc);
    }
  }

  [[nodiscard]] bool is_taken(Point p) const {
    const auto found = discs_.find({bucket_of(p).x, bucket_of(p).y});
    return found != discs_.end() &&
           std::ranges::any_of(found->second, [&](KeepClear disc) { return length(disc.centre - p) < disc.radius; });
  }

  [[nodiscard]] bool is_open(Point from, Vec way) const { return clear_of_walls(walls_, {from, from + way}); }

  /// Returns whether someone could stand `way` on from `from`.
  [[nodiscard]] bool has_room(Point from, Vec way) const {
    const Point p = from + way;
    return is_open(from, way) && floor_.contains(p) && clearance(walls_, p) >= kWallRoom && !is_taken(p);
  }

  /// Returns whether someone who stands at `p`, in a line that runs along `way`, would block a passage or a doorway.
  [[nodiscard]] bool is_tight(Point p, Vec way) const {
    if (length(nearest_corner(walls_, p)) > 0) return true;
    const Vec side = left_of(unit(way)) * kPassage;
    return !is_open(p, side) && !is_open(p, side * -1);
  }

  [[nodiscard]] bool suits(Point from, Vec way) const { return has_room(from, way) && !is_tight(from + way, way); }

 private:
  static Point bucket_of(Point p) { return {p.x >> (kFractionBits + 1), p.y >> (kFractionBits + 1)}; }

  WallView walls_;
  RegionIndex floor_;
  std::map<std::pair<int32_t, int32_t>, std::vector<KeepClear>> discs_;
};

/// This grows one line, a few spots at a time.
class GrowingLine {
 public:
  GrowingLine(QueueSite& site, const QueueLine& drawn) : site_(&site), spacing_(drawn.spacing) {
    for (const Point spot : drawn.spots) add(spot);
    way_ = unit(spots.back() - (spots.size() > 1 ? spots[spots.size() - 2] : drawn.server));
    in_lane_ = site.is_tight(spots.back(), way_);
    has_ended_ = length(way_) == 0;
  }

  /// Adds nothing if there is no more room.
  void grow() {
    has_ended_ = has_ended_ || !(go_on_in_lane() || go_straight(true) || fold() || go_straight(false) || go_anywhere());
  }

  std::vector<Point> spots;

 private:
  void add(Point spot) {
    spots.push_back(spot);
    site_->add({spot, 0.9F * spacing_});
  }

  /// A line that was drawn into a narrow lane follows it out.
  bool go_on_in_lane() {
    const Point next = spots.back() + way_ * spacing_;
    in_lane_ = in_lane_ && site_->is_tight(next, way_) && site_->is_open(spots.back(), way_ * (spacing_ + kWallRoom)) &&
               !site_->is_taken(next);
    if (in_lane_) add(next);
    return in_lane_;
  }

  bool go_straight(bool by_choice) {
    const Vec ahead = way_ * (spacing_ + kPassage);
    if (!site_->suits(spots.back(), way_ * spacing_) || !site_->is_open(spots.back(), ahead) ||
        (by_choice && (row_ > kLongestRow || site_->is_taken(spots.back() + way_ * (2 * spacing_)))))
      return false;
    add(spots.back() + way_ * spacing_);
    row_ += spacing_;
    return true;
  }

  /// Returns for how many spots, up to `most`, a line could run straight on from `from`.
  [[nodiscard]] int room_from(Point from, Vec way, int most) const {
    int count = 0;
    for (; count < most && site_->suits(from, way * spacing_); ++count) from = from + way * spacing_;
    return count;
  }

  /// Begins a row beside the last one. The rows move on to one side, so the tail stays outside.
  bool fold() {
    constexpr int kFarAside = 40;
    const int across = static_cast<int>(std::ceil(kPassage / spacing_));
    const Vec left = left_of(way_);
    const bool leftward = std::abs(dot(onward_, left)) > 0.5F ? dot(onward_, left) > 0
                                                              : room_from(spots.back(), left, kFarAside) >=
                                                                    room_from(spots.back(), left * -1, kFarAside);
    for (const Vec side : {left * (leftward ? 1.F : -1.F), left * (leftward ? -1.F : 1.F)}) {
      if (room_from(spots.back(), side, across) < across ||
          room_from(spots.back() + side * (spacing_ * to_float(across)), way_ * -1, 2) < 2)
        continue;
      for (int i = 0; i < across; ++i) add(spots.back() + side * spacing_);
      way_ = way_ * -1;
      add(spots.back() + way_ * spacing_);
      onward_ = side;
      row_ = 0;
      return true;
    }
    return false;
  }

  /// Takes the nearest spot that suits, by the smallest turn.
  bool go_anywhere() {
    constexpr int kTurns = 12;
    for (int steps = 1; steps == 1 || spacing_ * to_float(steps) <= kWidestGap; ++steps) {
      Vec turn{1, 0};
      for (int i = 0; i < kTurns; ++i) {
        if (i % 2 == 1) turn = turn * (std::numbers::sqrt3_v<float> / 2) + left_of(turn) * 0.5F;
        const Vec way = unit(way_ * turn.x + left_of(way_) * (i % 2 == 0 ? turn.y : -turn.y));
        const Vec step = way * (spacing_ * to_float(steps));
        if (!site_->suits(spots.back(), step) || !site_->is_open(spots.back() + step, way * kPassage)) continue;
        add(spots.back() + step);
        way_ = way;
        row_ = 0;
        return true;
      }
    }
    return false;
  }

  QueueSite* site_;
  float spacing_;
  Vec way_;
  Vec onward_;     ///< The rows follow each other in this direction.
  float row_ = 0;  ///< The present row has grown by this many metres.
  bool in_lane_ = false;
  bool has_ended_ = false;
};

}  // namespace

std::vector<std::vector<Point>> grown_lines(const Plan& plan, const std::vector<QueueLine>& drawn,
                                            const std::vector<KeepClear>& keep_clear, size_t length) {
  QueueSite site(plan);
  for (const KeepClear& disc : keep_clear) site.add(disc);
  std::vector<GrowingLine> lines;
  lines.reserve(drawn.size());
  for (const QueueLine& line : drawn) lines.emplace_back(site, line);
  // The lines grow in step, so that they share the room.
  for (size_t count = 1; count <= std::min(length, kLongestQueue); ++count) {
    for (GrowingLine& line : lines) {
      if (line.spots.size() < count) line.grow();
    }
  }
  std::vector<std::vector<Point>> grown;
  grown.reserve(lines.size());
  for (GrowingLine& line : lines) grown.push_back(std::move(line.spots));
  return grown;
}

}  // namespace crowdsim
