// Tiles are visited roughly in the order of their earliest time, which keeps revisits few. Threads take tiles of one
// colour of a 2 x 2 pattern at a time, so none reads a rim that another is writing.
#include <tbb/parallel_for.h>

#include <atomic>
#include <numeric>

#include "sim/cpu/cpu_device.h"
#include "sim/cpu/loaded_tile.h"

namespace crowdsim {
namespace {

/// Tiles whose earliest time is within this of their field's earliest are visited side by side.
constexpr uint32_t kFrontDepth = kTileSide * kCellCost * 3 / 4;
/// The visits of all kinds that a job may be expected to take for each task.
constexpr size_t kVisitsPerTask = 6;

template <class Work>
void for_all(size_t count, const Work& work) {
  if (count <= 2) {
    for (size_t i = 0; i < count; ++i) work(i);
  } else {
    tbb::parallel_for(size_t{0}, count, work);
  }
}

/// Returns whether any toll changed.
bool lay_tolls(const CongestionView& congestion, const GridView& grid, uint32_t tile) {
  constexpr size_t kMost = kTileSide / 2 + 1;
  const int32_t bits = congestion.block_bits;
  const Point first{grid.corners[tile].x >> bits, grid.corners[tile].y >> bits};
  std::array<std::array<Crowding, kMost>, kMost> corners;
  for (int32_t y = 0; y <= kTileSide >> bits; ++y) {
    for (int32_t x = 0; x <= kTileSide >> bits; ++x)
      corners[y][x] = congestion.crowding(congestion.corners.cell(first.x + x, first.y + y));
  }
  const uint8_t* masks = congestion.masks + size_t{tile} * kTileCells;
  std::array<Toll, kTileCells> tolls{};
  for (int32_t row = 0; row < kTileSide >> bits; ++row) {
    for (int32_t column = 0; column < kTileSide >> bits; ++column) {
      const auto corner = [&](int32_t i) { return corners[row + i / 2][column + i % 2]; };
      if (corner(0).extra + corner(1).extra + corner(2).extra + corner(3).extra == 0) continue;
      for (int32_t i = 0; i < 1 << 2 * bits; ++i) {
        const Point at{(column << bits) + (i & ((1 << bits) - 1)), (row << bits) + (i >> bits)};
        tolls[index_in_tile(at)] = congestion.toll(at, masks[index_in_tile(at)], corner);
      }
    }
  }
  Toll* laid = congestion.tolls + size_t{tile} * kTileCells;
  if (std::equal(tolls.begin(), tolls.end(), laid)) return false;
  std::ranges::copy(tolls, laid);
  return true;
}

class CpuFieldSolver final : public FieldSolver {
 public:
  CpuFieldSolver(CpuProcessor& processor, FieldSet set)
      : processor_(processor),
        set_(std::move(set)),
        needs_(set_.fields.size() * set_.grid.tiles),
        earliest_(needs_.size()) {}

  void begin(const FieldJob& job) override {
    job_ = job;
    const bool tolled = lays_tolls(job, set_);
    inputs_changed_ = !tolled || !job.changed.empty();
    phase_ = Phase::kTolls;
    queue_.resize(tolled ? set_.grid.tiles : 0);
    std::iota(queue_.begin(), queue_.end(), 0);
  }

  void work(int slices) override { spend(needs_.size() * kVisitsPerTask / static_cast<size_t>(slices) + 1); }

  void publish() override {
    spend(SIZE_MAX);
    const std::vector<uint32_t> shown = in_need(kToShow);
    processor_.run([&] {
      for_all(shown.size(), [&](size_t i) {
        const FieldView& field = field_of(shown[i]);
        const size_t first = first_cell(shown[i]);
        processor_.transfer(field.arrows + first, field.drafts + first, kTileCells);
        needs_[shown[i]] = 0;
      });
    });
    for (const FieldView& field : set_.fields) {
      for (uint32_t twin = 0; twin < set_.twins.count; ++twin) set_.twins.copy_arrow(twin, field.arrows);
    }
  }

  [[nodiscard]] uint64_t visits() const override { return visits_; }

 private:
  enum class Phase : uint8_t { kTolls, kClear, kForget, kLower, kPoint, kDone };

  /// What a visit leaves for the one thread that keeps the books.
  struct Outcome {
    bool changed = false;
    std::array<uint32_t, kSlots> woken{};  ///< The earliest time that concerns each neighbour; kNone if none does.
  };

  [[nodiscard]] const FieldView& field_of(uint32_t task) const { return set_.fields[task / set_.grid.tiles]; }
  [[nodiscard]] uint32_t tile_of(uint32_t task) const { return task % set_.grid.tiles; }
  [[nodiscard]] size_t first_cell(uint32_t task) const { return size_t{tile_of(task)} * kTileCells; }
  [[nodiscard]] LoadedTile load(uint32_t task) const {
    const FieldView& field = field_of(task);
    return {set_.grid, tile_of(task), field.cells, field.tolls,
            [&](size_t tile) { return field.times + tile * kTileCells; }};
  }
  [[nodiscard]] std::vector<uint32_t> in_need(Need need) const {
    std::vector<uint32_t> tasks;
    for (uint32_t task = 0; task < needs_.size(); ++task) {
      if ((needs_[task] & need) != 0) tasks.push_back(task);
    }
    return tasks;
  }

  void spend(size_t budget) {
    processor_.run([&] {
      while (budget > 0 && phase_ != Phase::kDone) {
        if (queue_.empty()) {
          next_phase();
        } else {
          budget -= std::min(
              budget, phase_ == Phase::kForget || phase_ == Phase::kLower ? relax_front(budget) : do_chores(budget));
        }
      }
    });
  }

  void next_phase() {
    phase_ = static_cast<Phase>(static_cast<int>(phase_) + 1);
    if (phase_ == Phase::kClear && inputs_changed_) {
      for (const uint32_t task : job_.changed) needs_[task] = kToForget | kToLower | kToPoint;
      for (const uint32_t field : job_.anew) {
        for (uint32_t tile = 0; tile < set_.grid.tiles; ++tile)
          needs_[queue_.emplace_back(field * set_.grid.tiles + tile)] = kToPoint;
      }
      for (const uint32_t task : job_.sources) needs_[task] |= kToLower;
    }
    if (phase_ == Phase::kForget) queue_ = in_need(kToForget);
    if (phase_ == Phase::kLower) queue_ = in_need(kToLower);
    if (phase_ == Phase::kPoint) queue_ = in_need(kToPoint);
    for (const uint32_t task : queue_) earliest_[task] = 0;
  }

  /// Work that needs no order. Returns how much was done, in visits.
  size_t do_chores(size_t budget) {
    const size_t per_visit = phase_ == Phase::kClear ? 16 : 2;
    const size_t count = std::min(std::min(budget, queue_.size()) * per_visit, queue_.size());
    for_all(count, [&](size_t i) {
      const uint32_t item = queue_[queue_.size() - 1 - i];
      if (phase_ == Phase::kTolls && lay_tolls(set_.congestion, set_.grid, item)) inputs_changed_ = true;
      if (phase_ == Phase::kClear) clear(item);
      if (phase_ == Phase::kPoint) point(item);
    });
    queue_.resize(queue_.size() - count);
    return count / per_visit;
  }

  void clear(uint32_t task) const {
    uint32_t* times = field_of(task).times + first_cell(task);
    std::transform(times, times + kTileCells, times, [](uint32_t time) { return cleared(time); });
  }

  void point(uint32_t task) {
    static constexpr std::array<Arrow, kTileCells> kNoArrows{};
    const FieldView& field = field_of(task);
    const size_t first = first_cell(task);
    processor_.path().sweeps->point(load(task), field.open == nullptr ? kNoArrows.data() : field.open + first,
                                    field.drafts + first);
    needs_[task] = kToShow;
  }

  /// Visits the tiles of one colour at the front, and returns how many.
  size_t relax_front(size_t budget) {
    const Need need = phase_ == Phase::kForget ? kToForget : kToLower;
    std::vector<uint32_t> fronts(set_.fields.size(), kFar);
    for (const uint32_t task : queue_)
      fronts[task / set_.grid.tiles] = std::min(fronts[task / set_.grid.tiles], earliest_[task]);
    colour_ = (colour_ + 1) % 4;
    std::vector<uint32_t> batch;
    std::erase_if(queue_, [&](uint32_t task) {
      const Point corner = set_.grid.corners[tile_of(task)];
      const bool due = earliest_[task] <= fronts[task / set_.grid.tiles] + kFrontDepth && batch.size() < budget &&
                       corner.x / kTileSide % 2 + corner.y / kTileSide % 2 * 2 == colour_;
      if (due) batch.push_back(task);
      return due;
    });
    std::vector<Outcome> outcomes(batch.size());
    for_all(batch.size(), [&](size_t i) { outcomes[i] = visit(batch[i]); });
    for (size_t i = 0; i < batch.size(); ++i) record(batch[i], need, outcomes[i]);
    for (size_t i = 0; set_.twins.count > 0 && i < batch.size(); ++i) tell_ghosts(batch[i], need);
    visits_ += batch.size();
    return batch.size() * (need == kToForget ? 2 : 1);
  }

  [[nodiscard]] Outcome visit(uint32_t task) const {
    const Sweeps& sweeps = *processor_.path().sweeps;
    LoadedTile tile = load(task);
    Outcome outcome{phase_ == Phase::kForget ? sweeps.forget(tile) : sweeps.lower(tile)};
    if (!outcome.changed) return outcome;
    outcome.woken.fill(kNone);
    tile.put_back(field_of(task).times + first_cell(task), [&](uint32_t slot, Point place) {
      outcome.woken[slot] = std::min(outcome.woken[slot], tile.at(place));
    });
    return outcome;
  }

  void record(uint32_t task, Need need, const Outcome& outcome) {
    needs_[task] &= ~need;
    if (!outcome.changed) return;
    if (need == kToForget) needs_[task] |= kToLower;
    wake_round(task, need, outcome.woken);
  }

  void wake_round(uint32_t task, Need need, const std::array<uint32_t, kSlots>& woken) {
    for (uint32_t slot = 0; slot < kSlots; ++slot) {
      const uint32_t tile = set_.grid.beside(tile_of(task), slot);
      if (tile == kNone) continue;
      const uint32_t other = task - tile_of(task) + tile;
      needs_[other] |= kToPoint;
      if (woken[slot] == kNone) continue;
      const bool queued = (needs_[other] & need) != 0;
      if (!queued) queue_.push_back(other);
      needs_[other] |= need;
      earliest_[other] = std::min(queued ? earliest_[other] : kFar, woken[slot]);
    }
  }

  void tell_ghosts(uint32_t task, Need need) {
    const FieldView& field = field_of(task);
    for (uint32_t i = set_.twins.starts[tile_of(task)]; i < set_.twins.starts[tile_of(task) + 1]; ++i) {
      const auto [real, ghost] = set_.twins.twins[i];
      const uint32_t offer = Twin::offer(field.cells[real], field.times[real]);
      uint32_t& time = field.times[ghost];
      if (need == kToForget ? offer <= time : offer >= time) continue;
      std::array<uint32_t, kSlots> woken{};
      woken.fill(std::min(offer, time));
      time = need == kToForget ? kFar : offer;
      if (need == kToForget) needs_[task] |= kToLower;
      wake_round(task - tile_of(task) + ghost / kTileCells, need, woken);
    }
  }

  CpuProcessor& processor_;
  FieldSet set_;
  FieldJob job_;
  std::atomic<bool> inputs_changed_ = false;  ///< If not, a field that is to be solved anew is right as it is.
  Phase phase_ = Phase::kDone;
  std::vector<uint32_t> queue_;
  std::vector<uint8_t> needs_;      ///< Per task.
  std::vector<uint32_t> earliest_;  ///< Per task in the queue.
  int32_t colour_ = 0;
  uint64_t visits_ = 0;
};

}  // namespace

std::unique_ptr<FieldSolver> CpuProcessor::make_solver(const FieldSet& set) {
  return std::make_unique<CpuFieldSolver>(*this, set);
}

}  // namespace crowdsim
