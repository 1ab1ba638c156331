// This file is compiled once per instruction set, and CROWDSIM_WALK names the result. Everything is inlined into that
// one function, since the linker could hand a shared out-of-line copy to a processor that cannot run it. A test checks
// this.
#include "sim/cpu/lanes.h"
#include "sim/cpu/walk_lanes.h"

namespace crowdsim {
namespace HWY_NAMESPACE {
namespace {

#if HWY_MAX_BYTES == 64
/// A vector holds four people against four candidates. Each candidate fills a block of 128 bits, which is the size of a
/// body. Four people have about half as many others in range as sixteen do.
struct Pairs {
  using Number = Floats;
  static constexpr int kPeople = 4;
  static constexpr int kCandidates = 4;

  CROWDSIM_HOST_DEVICE static Ints repeated(const uint32_t* words) {
    return Ints(hn::LoadDup128(IntTag(), reinterpret_cast<const int32_t*>(words)));
  }

  CROWDSIM_HOST_DEVICE static BodyOf<Ints> spread(const Body* bodies) {
    const auto all = hn::LoadU(IntTag(), &bodies->x);
    return {Ints(hn::Broadcast<0>(all)), Ints(hn::Broadcast<1>(all)), Ints(hn::Broadcast<2>(all)),
            Ints(hn::Broadcast<3>(all))};
  }

  CROWDSIM_HOST_DEVICE static size_t keep(const Body* bodies, size_t count, Floats squares, Floats range, Body* list) {
    auto least = hn::Min(squares.raw, hn::Shuffle2301(squares.raw));
    least = hn::Min(least, hn::Shuffle1032(least));
    const auto there = hn::FirstN(IntTag(), kPeople * crowdsim::minimum<size_t>(count, kCandidates));
    const auto kept = hn::And(hn::RebindMask(IntTag(), least < range.raw), there);
    hn::StoreU(hn::Compress(hn::LoadU(IntTag(), &bodies->x), kept), IntTag(), &list->x);
    return hn::CountTrue(IntTag(), kept) / kPeople;
  }

  /// Swaps each block with the one that is `blocks` away, which must be 1 or 2.
  CROWDSIM_HOST_DEVICE static Ints swapped(Ints field, int blocks) {
    return Ints(blocks == 1 ? hn::SwapAdjacentBlocks(field.raw) : hn::ConcatLowerUpper(IntTag(), field.raw, field.raw));
  }
};
#else
// A vector of two blocks would lose more time in listing than it saves in the law.
using Pairs = OneCandidate<Floats>;
#endif

}  // namespace
}  // namespace HWY_NAMESPACE

__attribute__((flatten)) void CROWDSIM_WALK(const WalkBatch& batch) { walk_with<HWY_NAMESPACE::Pairs>(batch); }

}  // namespace crowdsim
