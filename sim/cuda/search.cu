// The path search is A* over tiles, with fast sweeping within each. A block answers one query at a time. It has a whole
// field's worth of memory to itself, and touches only the tiles that the query reaches. When the launch's time
// is up, the block leaves a bookmark between two tiles, from which it goes on in the next launch.
#include <algorithm>

#include "sim/cuda/gpu_device.h"
#include "sim/cuda/tile.h"

namespace crowdsim::cuda {
namespace {

using Tile = SharedTile<Octile>;

/// This is what a block knows of a tile.
struct TileStatus {
  uint32_t bound;  ///< It is valid while the tile is open.
  uint32_t open;   ///< These two hold the number of the query, counted from 1, for which they are true.
  uint32_t stored;
};

/// This says how far a block has come with its query.
struct Bookmark {
  uint32_t query;
  uint32_t tile;  ///< It is the tile to visit next, or kNone.
  uint32_t open_count;
};

struct Batch {
  SearchGrid search;
  const PathQuery* queries;
  uint32_t count;
  PathResult* answers;
  PathCorner* corners;
  uint32_t corner_room;
  uint32_t* counters;  ///< These three count the queries taken, the corners found and the queries answered.
  // Each block has its own part of these four arrays.
  Bookmark* bookmarks;
  uint32_t* times;
  TileStatus* statuses;
  uint32_t* open;
};

__device__ bool is_on_floor(PathQuery query) { return query.start != kNone && query.goal != kNone; }

class Searcher {
 public:
  struct Shared {
    Tile tile;
    uint32_t woken[kSlots];  // NOLINT(modernize-avoid-c-arrays)
    Bookmark bookmark;
    int64_t deadline;

    /// This is a barrier, which tells all threads alike whether the launch's time is up.
    [[nodiscard]] __device__ bool sync_and_is_late() const {
      return __syncthreads_or(threadIdx.x == 0 && clock64() > deadline ? 1 : 0) != 0;
    }
  };

  __device__ Searcher(const Batch& batch, Shared& shared)
      : batch_(batch),
        grid_(batch.search.grid),
        shared_(shared),
        index_(shared.bookmark.query),
        query_(batch.queries[index_]),
        times_(batch.times + size_t{blockIdx.x} * grid_.tiles * kTileCells),
        statuses_(batch.statuses + size_t{blockIdx.x} * grid_.tiles),
        open_(batch.open + size_t{blockIdx.x} * grid_.tiles),
        open_count_(shared.bookmark.open_count) {}

  /// Goes on from the bookmark until the query is answered or the time is up.
  __device__ void advance() {
    for (uint32_t tile = shared_.bookmark.tile; tile != kNone;) {
      visit(tile);
      if (threadIdx.x < kTileSide) choose_after(tile);
      const bool late = shared_.sync_and_is_late();
      tile = shared_.bookmark.tile;
      if (late && tile != kNone) return;
    }
    if (threadIdx.x >= kTileSide) return;
    const PathResult found = is_on_floor(query_) && time_at(query_.start) != kFar ? follow() : PathResult{};
    if (threadIdx.x != 0) return;
    batch_.answers[index_] = found;
    atomicAdd(batch_.counters + 2, 1);
  }

 private:
  [[nodiscard]] __device__ uint32_t time_at(uint32_t cell) const {
    if (cell == kNone) return kFar;
    // The time is loaded before it is known to be wanted, so that the two loads overlap.
    const uint32_t time = times_[cell];
    return statuses_[cell / kTileCells].stored == index_ + 1 ? time : kFar;
  }

  __device__ void visit(uint32_t index) {
    Tile& tile = shared_.tile;
    if (threadIdx.x < kSlots) shared_.woken[threadIdx.x] = kNone;
    tile.load(grid_, index, batch_.search.cells, nullptr, [&](uint32_t cell) { return time_at(cell); });
    const Point position = Tile::own_start();
    const uint32_t before = tile.times[Tile::index(position)];
    if (index == query_.goal / kTileCells) {
      __syncthreads();
      if (threadIdx.x == 0) tile.times[Tile::index(position_in_tile(query_.goal))] = 0;
    }
    // A cell whose time leaves no room for the way on to the start is on no shortest path, and need not be exact.
    const Point start = grid_.coordinates(query_.start);
    const Point from{start.x - grid_.corners[index].x, start.y - grid_.corners[index].y};
    const uint32_t stored = time_at(query_.start);
    const uint32_t least_step = Octile::step_cost(batch_.search.least_cost, 0);
    tile.relax([&] {
      uint32_t reached = stored;
      if (index == query_.start / kTileCells && Tile::lane() == 0)
        reached = atomicMin(tile.times + Tile::index(from), kFar);
      return [=, limit = __shfl_sync(kWholeWarp, reached, 0)](Point at, uint32_t time) {
        return time + least_step * static_cast<uint32_t>(max(abs(at.x - from.x), abs(at.y - from.y))) <= limit;
      };
    });
    tile.store(times_ + size_t{index} * kTileCells);
    if (threadIdx.x == 0) statuses_[index].stored = index_ + 1;
    const auto time_in_tile = [&](Point p) { return tile.times[Tile::index(p)]; };
    const uint32_t bound = time_in_tile(position) + batch_.search.bound(position, from);
    wake_neighbours(Tile::own_axis(), position, before, time_in_tile,
                    [&](uint32_t slot) { atomicMin(shared_.woken + slot, bound); });
    __syncthreads();
  }

  /// Chooses the open tile with the least bound. Only the first warp calls it, and keeps the list of open tiles.
  __device__ void choose_after(uint32_t visited) {
    const uint32_t lane = threadIdx.x;
    const uint32_t reached = time_at(query_.start);
    const uint32_t beside = lane < kSlots && shared_.woken[lane] != kNone ? grid_.beside(visited, lane) : kNone;
    const bool opens = beside != kNone && statuses_[beside].open != index_ + 1;
    if (beside != kNone) {
      statuses_[beside].bound = min(opens ? kNone : statuses_[beside].bound, shared_.woken[lane]);
      statuses_[beside].open = index_ + 1;
    }
    const uint32_t opening = __ballot_sync(kWholeWarp, opens ? 1 : 0);
    if (opens) open_[open_count_ + __popc(opening & ((1U << lane) - 1))] = beside;
    open_count_ += __popc(opening);
    __syncwarp();

    uint64_t best = UINT64_MAX;  // It holds the bound, and below that the index in the list.
    for (uint32_t i = lane; i < open_count_; i += kTileSide)
      best = minimum(best, uint64_t{statuses_[open_[i]].bound} << 32 | i);
    for (int apart = kTileSide / 2; apart > 0; apart /= 2)
      best = minimum(best, __shfl_xor_sync(kWholeWarp, best, apart));
    const bool done = best >> 32 > reached;
    if (!done) --open_count_;
    if (lane != 0) return;
    const uint32_t next = done ? kNone : open_[static_cast<uint32_t>(best)];
    shared_.bookmark.tile = next;
    shared_.bookmark.open_count = open_count_;
    if (done) return;
    open_[static_cast<uint32_t>(best)] = open_[open_count_];
    statuses_[next].open = 0;
  }

  /// Traces the path with a whole warp, in which each lane tests one direction.
  [[nodiscard]] __device__ PathResult follow() const {
    const auto ways = [&](uint32_t cell) {
      const unsigned d = threadIdx.x % 8;
      const bool leads = leads_on(batch_.search.cells[cell], times_[cell], d, time_at(grid_.neighbour(cell, d)));
      return __ballot_sync(kWholeWarp, leads ? 1 : 0) & 0xFF;
    };
    return trace(grid_, query_, ways, [&](uint32_t corner_index, uint32_t cell) {
      if (threadIdx.x != 0 || batch_.corner_room == 0) return;
      if (const uint32_t found = atomicAdd(batch_.counters + 1, 1); found < batch_.corner_room)
        batch_.corners[found] = {index_, corner_index, cell};
    });
  }

  const Batch& batch_;
  const GridView& grid_;
  Shared& shared_;
  uint32_t index_;
  PathQuery query_;
  uint32_t* times_;
  TileStatus* statuses_;
  uint32_t* open_;
  uint32_t open_count_;
};

/// Returns a bookmark at the start of the next query, or one beyond the last.
__device__ Bookmark take_query(const Batch& batch) {
  const uint32_t index = atomicAdd(batch.counters, 1);
  const bool searches = index < batch.count && is_on_floor(batch.queries[index]);
  return {index, searches ? batch.queries[index].goal / kTileCells : kNone, 0};
}

__global__ void __launch_bounds__(kTileBlock) search_kernel(const __grid_constant__ Batch batch) {
  __shared__ Searcher::Shared shared;
  if (threadIdx.x == 0) {
    shared.deadline = clock64() + kLaunchCycles;
    shared.bookmark = batch.bookmarks[blockIdx.x];
  }
  do {
    if (threadIdx.x == 0 && shared.bookmark.tile == kNone) shared.bookmark = take_query(batch);
    __syncthreads();
    if (shared.bookmark.query >= batch.count) break;
    Searcher(batch, shared).advance();
  } while (!shared.sync_and_is_late());
  if (threadIdx.x == 0) batch.bookmarks[blockIdx.x] = shared.bookmark;
}

}  // namespace

PathResults GpuDevice::search(const SearchGrid& grid, const std::vector<PathQuery>& queries, bool with_corners) {
  if (queries.empty()) return {};
  size_t free = 0;
  size_t total = 0;
  CROWDSIM_CUDA(cudaMemGetInfo(&free, &total));
  const size_t tiles = grid.grid.tiles;
  const size_t affordable = free / 4 / (tiles * kTileCells * sizeof(uint32_t) + 1) + 1;
  const size_t blocks = std::min({size_t{resident_blocks(search_kernel, kTileBlock)}, queries.size(), affordable});
  const auto count = static_cast<uint32_t>(queries.size());
  const GpuEvent start = make_event();
  const GpuEvent stop = make_event();
  // The room for the corners is a guess. A search that overflows it has counted them, so the second cannot overflow.
  for (uint32_t room = with_corners ? std::min(count, 1U << 16) * 256 + (1U << 16) : 0;;) {
    GpuDevice scratch;
    const Batch batch{grid,
                      scratch.copy(queries),
                      count,
                      scratch.allocate<PathResult>(count),
                      scratch.allocate<PathCorner>(room),
                      room,
                      scratch.allocate<uint32_t>(3),
                      scratch.allocate<Bookmark>(blocks, 0xFF),
                      scratch.allocate<uint32_t>(blocks * tiles * kTileCells),
                      scratch.allocate<TileStatus>(blocks * tiles),
                      scratch.allocate<uint32_t>(blocks * tiles)};
    CROWDSIM_CUDA(cudaEventRecord(start.get(), scratch.stream()));
    std::vector<uint32_t> counters;
    do {
      search_kernel<<<blocks, kTileBlock, 0, scratch.stream()>>>(batch);
      check(cudaGetLastError(), "search_kernel");
      CROWDSIM_CUDA(cudaEventRecord(stop.get(), scratch.stream()));
      counters = scratch.fetch(batch.counters, 3);
    } while (counters[2] < count);
    const uint32_t found = counters[1];
    if (found <= room)
      return {scratch.fetch(batch.answers, count), scratch.fetch(batch.corners, found), ms_between(start, stop)};
    room = found;
  }
}

}  // namespace crowdsim::cuda
