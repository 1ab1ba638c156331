// What navigation asks of a CPU or a GPU. No result depends on which it is, or on how it orders and spreads its work.
#pragma once
#include <algorithm>
#include "sim/core/arena.h"
#include "sim/nav/congestion.h"
#include "sim/nav/ghost_cells.h"
#include "sim/nav/search.h"

namespace crowdsim {

/// One travel-time field. Arrays are per cell.
struct FieldView {
  const Cell* cells = nullptr;
  const CongestionCost* congestion_costs = nullptr;  ///< Null if crowds do not count.
  const FlowDirection* open = nullptr;               ///< With every door open; null while those are being made.
  uint32_t* times = nullptr;                         ///< 0 in an exit.
  FlowDirection* pending_directions = nullptr;
  FlowDirection* directions = nullptr;  ///< What people read. May be `pending_directions` if nobody does so yet.
};

struct FieldSet {
  GridView grid;
  std::vector<FieldView> fields;
  CongestionView congestion{};
  GhostView ghost_links{};
};

/// A task is a tile of a field: field * tiles + tile.
struct FieldJob {
  std::vector<uint32_t> anew;  ///< Fields to solve from nothing. Those with tolls take them from the smoothed counts.
  std::vector<uint32_t> sources;  ///< The tasks of those fields that hold or touch an exit.
  std::vector<uint32_t> changed;  ///< Tasks whose cells have changed.

  void add_anew(uint32_t field, const std::vector<uint32_t>& source_tiles, uint32_t tiles) {
    anew.push_back(field);
    for (const uint32_t tile : source_tiles) sources.push_back(field * tiles + tile);
  }
};

inline bool updates_congestion(const FieldJob& job, const FieldSet& set) {
  return std::ranges::any_of(job.anew, [&](uint32_t field) { return set.fields[field].congestion_costs != nullptr; });
}

/// What a task still needs, in this order. A solver keeps these bits for each.
enum Need : uint8_t { kInvalidate = 1, kRelax = 2, kGradient = 4, kPublish = 8 };

class FieldSolver {
 public:
  FieldSolver() = default;
  FieldSolver(const FieldSolver&) = delete;
  FieldSolver& operator=(const FieldSolver&) = delete;
  virtual ~FieldSolver() = default;

  virtual void begin(const FieldJob& job) = 0;
  /// Does enough that `slices` calls should finish the job.
  virtual void work(int slices) = 0;
  /// Does what is left, and only then changes `directions`.
  virtual void publish() = 0;
  /// How often a tile's times have been worked on.
  [[nodiscard]] virtual uint64_t visits() const = 0;
};

/// People, where a back end keeps them.
struct CrowdView {
  const Body* bodies = nullptr;
  const Mind* minds = nullptr;
  const uint32_t* slots = nullptr;  ///< How many are in use.
};

struct Answers {
  std::vector<Answer> answers;
  std::vector<Corner> corners;  ///< In any order.
  double ms = 0;                ///< Without allocation and copies.
};

class Device : public Arena {
 public:
  /// The CUDA device; -1 for the host.
  [[nodiscard]] virtual int gpu() const { return -1; }

  /// All pointers in the arguments are into this storage.
  virtual std::unique_ptr<FieldSolver> make_solver(const FieldSet& set) = 0;
  /// Adds everyone, then smooths.
  virtual void count_people(const CongestionView& congestion, const CrowdView& crowd) = 0;
  /// Sets `count` elements of `array` to `value`.
  virtual void stamp(uint32_t* array, const uint32_t* indices, uint32_t count, uint32_t value) = 0;
  virtual Answers search(const SearchGrid& grid, const std::vector<Query>& queries, bool with_corners) = 0;
};

}  // namespace crowdsim
