// A fast iterative method over tiles. One cooperative kernel works through a list of active tiles in rounds, each of
// which makes the list for the next. It stops when its time is up and goes on in the next launch, so the host never
// has to ask how far it has come.
#include <cooperative_groups.h>

#include <algorithm>

#include "sim/cuda/gpu_processor.h"
#include "sim/cuda/kernels.h"
#include "sim/cuda/tile.h"

namespace crowdsim::cuda {
namespace {

using Tile = SharedTile<Eikonal>;

/// The clock cycles of a launch: this many, and its share of an allowance for each task.
constexpr int64_t kLeastCycles = 400'000;
constexpr int64_t kCyclesPerTask = 1000;

// NOLINTBEGIN(modernize-avoid-c-arrays)
struct Progress {
  uint32_t need;  ///< That is being met; 0 before the first.
  uint32_t round;
  uint32_t sizes[3];  ///< Of the lists of three rounds in turn: being read, being filled, being cleared.
  uint32_t late[2];
};
// NOLINTEND(modernize-avoid-c-arrays)

struct Books {
  GridView grid;
  const FieldView* fields;
  uint32_t tasks;
  uint32_t* needs;
  uint32_t* lists;  ///< Two, of `tasks` each.
  Progress* progress;
  uint64_t* visits;
  TwinView twins;

  [[nodiscard]] __device__ uint32_t* list(uint32_t round) const { return lists + size_t{round % 2} * tasks; }
  __device__ void enlist(uint32_t task, uint32_t round) const {
    list(round)[atomicAdd(progress->sizes + round % 3, 1)] = task;
  }
};

__device__ void load(Tile& tile, const Books& books, uint32_t task) {
  const FieldView& field = books.fields[task / books.grid.tiles];
  const uint32_t* times = field.times;
  // Past the L1 cache: other blocks write these.
  tile.load(books.grid, task % books.grid.tiles, field.cells, field.tolls,
            [times](uint32_t cell) { return cell == kNone ? kFar : __ldcg(times + cell); });
}

/// Adds `needs` to a task, and enlists it if `wakes`, which is among them, is new.
__device__ void demand(const Books& books, uint32_t task, uint32_t needs, uint32_t wakes, uint32_t round) {
  if ((~atomicOr(books.needs + task, needs) & wakes) != 0) books.enlist(task, round + 1);
}

__device__ void tell_ghosts(const Tile& tile, const Books& books, uint32_t task, uint32_t need, uint32_t round) {
  const uint32_t index = task % books.grid.tiles;
  uint32_t* times = books.fields[task / books.grid.tiles].times;
  for (uint32_t i = books.twins.starts[index] + threadIdx.x; i < books.twins.starts[index + 1]; i += kTileBlock) {
    const auto [real, ghost] = books.twins.twins[i];
    const int at = Tile::index(place_in_tile(real));
    const uint32_t offer = Twin::offer(tile.cells[at], tile.times[at]);
    const uint32_t time = __ldcg(times + ghost);
    if (need == kToForget ? offer <= time : offer >= time) continue;
    times[ghost] = need == kToForget ? kFar : offer;
    __threadfence();
    if (need == kToForget) atomicOr(books.needs + task, kToLower);
    for (uint32_t slot = 0; slot < kSlots; ++slot) {
      const uint32_t beside = books.grid.beside(ghost / kTileCells, slot);
      if (beside != kNone) demand(books, task - index + beside, need | kToPoint, need, round);
    }
  }
}

/// A neighbour may read this tile's times while they are being stored. That is harmless, since they move one way only,
/// and it is enlisted again after the store.
__device__ void visit(Tile& tile, const Books& books, uint32_t task, uint32_t need, uint32_t round) {
  __shared__ uint32_t woken;
  if (threadIdx.x == 0) {
    woken = 0;
    atomicAnd(books.needs + task, ~need);
    __threadfence();
  }
  __syncthreads();
  load(tile, books, task);
  const uint32_t before = tile.times[Tile::index(Tile::own_start())];
  const bool changed = need == kToForget ? tile.forget() : tile.lower();
  if (books.twins.count > 0) tell_ghosts(tile, books, task, need, round);
  if (!changed) return;

  const uint32_t index = task % books.grid.tiles;
  tile.store(books.fields[task / books.grid.tiles].times + size_t{index} * kTileCells);
  pass_on(
      Tile::own_axis(), Tile::own_start(), before, [&](Point p) { return tile.times[Tile::index(p)]; },
      [&](uint32_t slot) { atomicOr(&woken, 1U << slot); });
  __threadfence();
  __syncthreads();
  const uint32_t beside = threadIdx.x < kSlots ? books.grid.beside(index, threadIdx.x) : kNone;
  if (beside == kNone) return;
  const uint32_t wakes = (woken >> threadIdx.x & 1) != 0 ? need : 0;
  const uint32_t relearns = beside == index && need == kToForget ? kToLower : 0;
  demand(books, task - index + beside, wakes | relearns | kToPoint, wakes, round);
}

__device__ void point(Tile& tile, const Books& books, uint32_t task) {
  load(tile, books, task);
  const FieldView& field = books.fields[task / books.grid.tiles];
  for (uint32_t within = threadIdx.x; within < kTileCells; within += kTileBlock) {
    const uint32_t cell = task % books.grid.tiles * kTileCells + within;
    const int i = Tile::index(place_in_tile(within));
    field.drafts[cell] = static_cast<Arrow>(arrow_at(tile.times[i], tile.cells[i], tile.toll(i),
                                                     field.open == nullptr ? 0 : field.open[cell], tile.reader(i)));
  }
  if (threadIdx.x == 0) books.needs[task] = kToShow;
}

__device__ void enlist_all(const Books& books, uint32_t need, uint32_t round) {
  for (uint32_t task = blockIdx.x * kTileBlock + threadIdx.x; task < books.tasks; task += gridDim.x * kTileBlock) {
    if ((__ldcg(books.needs + task) & need) != 0) books.enlist(task, round);
  }
}

__global__ void __launch_bounds__(kTileBlock) solve_kernel(Books books, int64_t cycles) {
  __shared__ Tile tile;
  const int64_t start = clock64();
  const bool leader = blockIdx.x == 0 && threadIdx.x == 0;
  Progress* progress = books.progress;
  uint32_t need = progress->need;
  uint32_t round = progress->round;
  if (need == kToShow) return;
  for (bool late = false; !late && need != kToShow; ++round) {
    const uint32_t size = __ldcg(progress->sizes + round % 3);
    if (size == 0) {
      need = max(2 * need, 1);
      if (need != kToShow) enlist_all(books, need, round + 1);
    }
    for (uint32_t i = blockIdx.x; i < size; i += gridDim.x) {
      const uint32_t task = __ldcg(books.list(round) + i);
      if (need == kToPoint) {
        point(tile, books, task);
      } else {
        visit(tile, books, task, need, round);
      }
      __syncthreads();
    }
    if (leader) {
      progress->sizes[(round + 2) % 3] = 0;
      progress->late[round % 2] = clock64() - start > cycles ? 1 : 0;
      if (need != kToPoint) *books.visits += size;
    }
    cooperative_groups::this_grid().sync();
    late = __ldcg(progress->late + round % 2) != 0;
  }
  if (!leader) return;
  progress->need = need;
  progress->round = round;
}

__global__ void toll_kernel(CongestionView congestion, GridView grid) {
  const uint32_t cell = thread_index();
  const Point at = grid.coordinates(cell);
  congestion.tolls[cell] = congestion.toll(at, congestion.masks[cell],
                                           [&](int32_t i) { return congestion.crowding(congestion.corner(at, i)); });
}

/// A block to a task.
__global__ void prepare_kernel(Books books, const uint32_t* orders) {
  const uint32_t task = blockIdx.x;
  const uint32_t order = orders[task];
  if (threadIdx.x == 0) books.needs[task] = order & ~uint32_t{kToShow};
  if (task == 0 && threadIdx.x == 0) *books.progress = {};
  if ((order & kToShow) == 0) return;
  uint32_t* times = books.fields[task / books.grid.tiles].times + size_t{task % books.grid.tiles} * kTileCells;
  for (uint32_t i = threadIdx.x; i < kTileCells; i += kBlock) times[i] = cleared(times[i]);
}

__global__ void show_kernel(Books books) {
  const uint32_t task = blockIdx.x;
  if (books.needs[task] != kToShow) return;
  const FieldView& field = books.fields[task / books.grid.tiles];
  const size_t first = size_t{task % books.grid.tiles} * kTileCells;
  reinterpret_cast<uint4*>(field.arrows + first)[threadIdx.x] =
      reinterpret_cast<const uint4*>(field.drafts + first)[threadIdx.x];
}

/// A block to a field.
__global__ void ghost_kernel(Books books) {
  for (uint32_t i = threadIdx.x; i < books.twins.count; i += kBlock)
    books.twins.copy_arrow(i, books.fields[blockIdx.x].arrows);
}

__global__ void census_kernel(CongestionView congestion, CrowdView crowd) {
  for (uint32_t slot = thread_index(); slot < *crowd.slots; slot += gridDim.x * kBlock)
    congestion.add(crowd.bodies[slot], crowd.minds[slot]);
}

__global__ void smooth_kernel(CongestionView congestion) {
  if (thread_index() < congestion.count) congestion.smooth(thread_index());
}

class GpuFieldSolver final : public FieldSolver {
 public:
  GpuFieldSolver(GpuProcessor& processor, const FieldSet& set)
      : processor_(processor),
        set_(set),
        tasks_(static_cast<uint32_t>(set.fields.size()) * set.grid.tiles),
        books_{set.grid,
               processor.copy(set.fields),
               tasks_,
               processor.allocate<uint32_t>(tasks_),
               processor.allocate<uint32_t>(size_t{2} * tasks_),
               processor.allocate<Progress>(1),
               processor.allocate<uint64_t>(1),
               set.twins},
        // A front holds a small share of the tiles, and every block lengthens the wait between two rounds.
        blocks_(std::min(resident_blocks(solve_kernel, kTileBlock), tasks_ / 4 + 4)) {}

  void begin(const FieldJob& job) override {
    // In an order, kToShow asks for the times to be cleared.
    std::vector<uint32_t> orders(tasks_);
    for (const uint32_t task : job.changed) orders[task] = kToForget | kToLower | kToPoint;
    for (const uint32_t field : job.anew)
      std::fill_n(&orders[size_t{field} * set_.grid.tiles], set_.grid.tiles, kToPoint | kToShow);
    for (const uint32_t task : job.sources) orders[task] |= kToLower;
    processor_.transfer(books_.lists, orders.data(), tasks_);
    prepare_kernel<<<tasks_, kBlock, 0, processor_.stream()>>>(books_, books_.lists);
    check(cudaGetLastError(), "prepare_kernel");
    if (std::ranges::none_of(job.anew, [&](uint32_t field) { return set_.fields[field].tolls != nullptr; })) return;
    toll_kernel<<<set_.grid.tiles*(kTileCells / kBlock), kBlock, 0, processor_.stream()>>>(set_.congestion, set_.grid);
    check(cudaGetLastError(), "toll_kernel");
  }

  void work(int slices) override { solve(kLeastCycles + kCyclesPerTask * tasks_ / slices); }

  void publish() override {
    solve(INT64_MAX);
    show_kernel<<<tasks_, kTileCells * sizeof(Arrow) / sizeof(uint4), 0, processor_.stream()>>>(books_);
    check(cudaGetLastError(), "show_kernel");
    if (set_.twins.count == 0) return;
    ghost_kernel<<<set_.fields.size(), kBlock, 0, processor_.stream()>>>(books_);
    check(cudaGetLastError(), "ghost_kernel");
  }

  [[nodiscard]] uint64_t visits() const override { return processor_.fetch(books_.visits, 1).front(); }

 private:
  void solve(int64_t cycles) {
    std::array<void*, 2> arguments{&books_, &cycles};
    CROWDSIM_CUDA(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(solve_kernel), blocks_, kTileBlock,
                                              arguments.data(), 0, processor_.stream()));
  }

  GpuProcessor& processor_;
  FieldSet set_;
  uint32_t tasks_;
  Books books_;
  unsigned blocks_;
};

}  // namespace

std::unique_ptr<FieldSolver> GpuProcessor::make_solver(const FieldSet& set) {
  return std::make_unique<GpuFieldSolver>(*this, set);
}

void GpuProcessor::count_people(const CongestionView& congestion, const CrowdView& crowd) {
  census_kernel<<<kFullCard, kBlock, 0, stream()>>>(congestion, crowd);
  check(cudaGetLastError(), "census_kernel");
  smooth_kernel<<<congestion.count / kBlock + 1, kBlock, 0, stream()>>>(congestion);
  check(cudaGetLastError(), "smooth_kernel");
}

}  // namespace crowdsim::cuda
