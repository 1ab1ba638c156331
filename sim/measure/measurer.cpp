#include "sim/measure/measurer.h"

#include <algorithm>
#include <array>
#include <utility>

namespace crowdsim {
namespace {

/// Emptying the log waits for a GPU, so there it has room for as many steps as a million moves allow, within limits.
size_t steps_for_log(const Measurer::Host& host) {
  return host.is_gpu ? std::clamp<size_t>((size_t{1} << 20) / (host.slots + 1), 4, 30) : 1;
}

}  // namespace

Measurer::Measurer(const MeasureSetup& setup, const std::vector<Region>& doors, const MeasureSums& sums,
                   const Host& host)
    : setup_(setup), memory_(host.memory), ids_(host.ids) {
  const Cover cover = setup.cover_by(doors);
  view_ = {
      .boundary = host.boundary,
      .atlas = host.atlas,
      .lines = setup.line_view(memory_),
      .area_tree = setup.area_tree.view(memory_),
      .areas = memory_(setup.outlines),
      .area_count = static_cast<uint32_t>(setup.outlines.size()),
      .edges = memory_(setup.edges),
      .tiles = setup.tiles.view(memory_),
      .map_limits = memory_(setup.map_limits),
      .map_cells = setup.tiles.cells(),
      .interval = setup.interval,
      .cover = {memory_.copy(cover.starts), memory_.copy(cover.pieces), memory_.copy(cover.doors), host.door_states},
      .sums = memory_.copy(sums.areas),
      .map_now = memory_.copy(sums.map_now),
      .map = memory_.copy(sums.map),
      .pressures = memory_.copy(sums.pressures)};
  const size_t lines = setup.lines.size();
  if (lines > kMostLinesInTable) {
    steps_in_log_ = steps_for_log(host);
    view_.log = memory_.allocate<Move>(steps_in_log_ * host.slots);
    view_.logged = memory_.allocate<uint32_t>(1);
    crossings_ = sums.crossings;
    return;
  }
  std::vector<uint32_t> table(ids_ * lines);
  for (const FirstCrossing& crossing : sums.crossings) table[crossing.id * lines + crossing.line] = crossing.word;
  view_.table = memory_.copy(table);
}

void Measurer::before_step() {
  if (steps_logged_ == steps_in_log_) empty_log();
  ++steps_logged_;
}

void Measurer::empty_log() {
  steps_logged_ = 0;
  const uint32_t count = view_.logged == nullptr ? 0 : memory_.fetch(view_.logged, 1).front();
  if (count == 0) return;
  const LineView lines = setup_.line_view(InPlace{});
  for (const Move& move : memory_.fetch(view_.log, count))
    lines.for_each_crossed(move, [&](uint32_t line, uint32_t word) { crossings_.push_back({line, move.id, word}); });
  const uint32_t none = 0;
  memory_.transfer(view_.logged, &none, 1);
  if (crossings_.size() > 2 * distinct_) drop_repeats();
}

void Measurer::drop_repeats() {
  const auto fresh = crossings_.begin() + static_cast<ptrdiff_t>(distinct_);
  std::sort(fresh, crossings_.end());
  std::ranges::inplace_merge(crossings_, fresh);
  const auto same = [](const FirstCrossing& a, const FirstCrossing& b) { return a.line == b.line && a.id == b.id; };
  crossings_.erase(std::ranges::unique(crossings_, same).begin(), crossings_.end());
  distinct_ = crossings_.size();
}

void Measurer::record(const Body* before, const Body* after, const Mind* minds, int32_t begin, int32_t end,
                      uint32_t step) const {
  const MeasureView view = view_;
  // Neighbouring slots lie in the same areas, so a small cache spares most of the atomic additions.
  struct Tally {
    uint32_t area = kNone;
    uint32_t people = 0;
    uint64_t speed = 0;
  };
  std::array<Tally, 64> tallies{};
  const auto flush = [&](const Tally& tally) {
    if (tally.people > 0) view.add_to_area(tally.area, tally.people, tally.speed, step);
  };
  for (int32_t i = begin; i < end; ++i) {
    view.record(before[i], after[i], minds[i], step);
    view.for_each_area(after[i], [&](uint32_t area, uint32_t speed) {
      Tally& tally = tallies.at(area % tallies.size());
      if (tally.area != area) flush(std::exchange(tally, {area}));
      ++tally.people;
      tally.speed += speed;
    });
  }
  std::ranges::for_each(tallies, flush);
}

std::vector<AreaSum> Measurer::recent_areas(uint32_t step) const {
  std::vector<AreaSum> recent;
  for (const AreaSum& sum : memory_.fetch(view_.sums, view_.area_count)) {
    if (sum.people > 0 && step - sum.step < view_.interval) recent.push_back(sum);
  }
  return recent;
}

MeasureSums Measurer::sums() {
  empty_log();
  drop_repeats();
  const uint32_t lines = view_.lines.count;
  return {view_.table == nullptr ? crossings_ : crossings_in(memory_.fetch(view_.table, ids_ * lines), lines),
          memory_.fetch(view_.sums, view_.area_count), memory_.fetch(view_.map_now, view_.map_cells),
          memory_.fetch(view_.map, view_.map_cells), memory_.fetch(view_.pressures, view_.map_cells)};
}

}  // namespace crowdsim
