// A fast iterative method over tiles. One cooperative kernel works through a list of active tiles in rounds, each of
// which makes the list for the next. It stops when its time is up and goes on in the next launch, so the host never
// has to ask how far it has come. In a cohort, one block does each member's job.
#include <cooperative_groups.h>

#include <algorithm>

#include "sim/cuda/ensemble.h"
#include "sim/cuda/stages.h"
#include "sim/cuda/tile.h"

namespace crowdsim::cuda {
namespace {

using Tile = SharedTile<Eikonal>;

/// The clock cycles of a launch: this many, and its share of an allowance for each task.
constexpr int64_t kLeastCycles = 400'000;
constexpr int64_t kCyclesPerTask = 1000;

__device__ void enlist(const Books& books, uint32_t task, uint32_t round) {
  books.list(round)[atomicAdd(books.progress->sizes + round % 3, 1)] = task;
}

__device__ void load(Tile& tile, const Books& books, uint32_t task) {
  const FieldView& field = books.fields[task / books.grid.tiles];
  const uint32_t* times = field.times;
  // Past the L1 cache: other blocks write these.
  tile.load(books.grid, task % books.grid.tiles, field.cells, field.tolls,
            [times](uint32_t cell) { return cell == kNone ? kFar : __ldcg(times + cell); });
}

/// Adds `needs` to a task, and enlists it if `wakes`, which is among them, is new.
__device__ void demand(const Books& books, uint32_t task, uint32_t needs, uint32_t wakes, uint32_t round) {
  if ((~atomicOr(books.needs + task, needs) & wakes) != 0) enlist(books, task, round + 1);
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

/// Those who work on a job: the whole grid, or this block alone.
template <bool kAlone>
struct Team {
  __device__ static uint32_t block() { return kAlone ? 0 : blockIdx.x; }
  __device__ static uint32_t blocks() { return kAlone ? 1 : gridDim.x; }
  __device__ static void sync() { kAlone ? __syncthreads() : cooperative_groups::this_grid().sync(); }

  __device__ static void enlist_all(const Books& books, uint32_t need, uint32_t round) {
    for (uint32_t task = block() * kTileBlock + threadIdx.x; task < books.tasks; task += blocks() * kTileBlock) {
      if ((__ldcg(books.needs + task) & need) != 0) enlist(books, task, round);
    }
  }
};

template <class Team>
__device__ void solve(const Books& books, int64_t cycles) {
  __shared__ Tile tile;
  const int64_t start = clock64();
  const bool leader = Team::block() == 0 && threadIdx.x == 0;
  Progress* progress = books.progress;
  uint32_t need = progress->need;
  uint32_t round = progress->round;
  if (need == kToShow) return;
  for (bool late = false; !late && need != kToShow; ++round) {
    const uint32_t size = __ldcg(progress->sizes + round % 3);
    if (size == 0) {
      need = max(2 * need, 1);
      if (need != kToShow) Team::enlist_all(books, need, round + 1);
    }
    for (uint32_t i = Team::block(); i < size; i += Team::blocks()) {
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
    Team::sync();
    late = __ldcg(progress->late + round % 2) != 0;
  }
  if (!leader) return;
  progress->need = need;
  progress->round = round;
}

__global__ void __launch_bounds__(kTileBlock) solve_kernel(Books books, int64_t cycles) {
  solve<Team<false>>(books, cycles);
}

/// For a block of kBlock. The first field's tasks lay the tolls, if `congestion` has corners.
__device__ void prepare(const SolveOrder& job, uint32_t task) {
  const auto& [books, orders, congestion] = job;
  const uint32_t order = orders[task];
  if (threadIdx.x == 0) books.needs[task] = order & ~uint32_t{kToShow};
  if (task == 0 && threadIdx.x == 0) *books.progress = {};
  uint32_t* times = books.fields[task / books.grid.tiles].times;
  for (uint32_t i = threadIdx.x; i < kTileCells; i += kBlock) {
    const uint32_t cell = task % books.grid.tiles * kTileCells + i;
    if ((order & kToShow) != 0) times[cell] = cleared(times[cell]);
    if (congestion.count == 0 || task >= books.grid.tiles) continue;
    const Point at = books.grid.coordinates(cell);
    congestion.tolls[cell] = congestion.toll(at, congestion.masks[cell],
                                             [&](int32_t k) { return congestion.crowding(congestion.corner(at, k)); });
  }
}

/// For a block of kTileBlock.
__device__ void show(const Books& books, uint32_t task) {
  static_assert(kTileBlock * sizeof(uint4) == kTileCells * sizeof(Arrow));
  if (books.needs[task] != kToShow) return;
  const FieldView& field = books.fields[task / books.grid.tiles];
  const size_t first = size_t{task % books.grid.tiles} * kTileCells;
  reinterpret_cast<uint4*>(field.arrows + first)[threadIdx.x] =
      reinterpret_cast<const uint4*>(field.drafts + first)[threadIdx.x];
}

__device__ void show_ghosts(const Books& books, uint32_t field) {
  for (uint32_t i = threadIdx.x; i < books.twins.count; i += blockDim.x)
    books.twins.copy_arrow(i, books.fields[field].arrows);
}

__global__ void prepare_kernel(SolveOrder job) { prepare(job, blockIdx.x); }
__global__ void show_kernel(Books books) { show(books, blockIdx.x); }
__global__ void ghost_kernel(Books books) { show_ghosts(books, blockIdx.x); }

__global__ void cohort_prepare_kernel(const SolveOrder* orders) {
  const SolveOrder job = orders[blockIdx.x];
  for (uint32_t task = blockIdx.y; task < job.books.tasks; task += gridDim.y) prepare(job, task);
}

__global__ void __launch_bounds__(kTileBlock) cohort_solve_kernel(const SolveOrder* orders) {
  const Books books = orders[blockIdx.x].books;
  solve<Team<true>>(books, INT64_MAX);
  for (uint32_t task = 0; task < books.tasks; ++task) show(books, task);
  __syncthreads();
  for (uint32_t field = 0; field < books.field_count; ++field) show_ghosts(books, field);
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
        books_(books_for(set, processor)),
        // A front holds a small share of the tiles, and every block lengthens the wait between two rounds.
        blocks_(std::min(resident_blocks(solve_kernel, kTileBlock), books_.tasks / 4 + 4)) {}

  void begin(const FieldJob& job) override {
    const std::vector<uint32_t> orders = orders_for(job, set_);
    processor_.transfer(books_.lists, orders.data(), orders.size());
    prepare_kernel<<<books_.tasks, kBlock, 0, processor_.stream()>>>(
        {books_, books_.lists, lays_tolls(job, set_) ? set_.congestion : CongestionView{}});
    check(cudaGetLastError(), "prepare_kernel");
  }

  void work(int slices) override { solve(kLeastCycles + kCyclesPerTask * books_.tasks / slices); }

  void publish() override {
    solve(INT64_MAX);
    show_kernel<<<books_.tasks, kTileBlock, 0, processor_.stream()>>>(books_);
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
  Books books_;
  unsigned blocks_;
};

}  // namespace

void launch(const SolveOrder* orders, unsigned count, cudaStream_t stream) {
  constexpr unsigned kBlocksEach = 16;
  cohort_prepare_kernel<<<dim3(count, kBlocksEach), kBlock, 0, stream>>>(orders);
  cohort_solve_kernel<<<count, kTileBlock, 0, stream>>>(orders);
  check(cudaGetLastError(), "cohort_solve_kernel");
}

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
