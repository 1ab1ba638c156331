// Compiled once per instruction set, with CROWDSIM_WALK naming the result. Everything is inlined into that one
// function: the linker could hand a shared out-of-line copy to a processor that cannot run it. A test checks this.
#include "sim/cpu/lanes.h"
#include "sim/cpu/walk_lanes.h"

namespace crowdsim {
namespace HWY_NAMESPACE {
namespace {

#if HWY_MAX_BYTES == 64
/// Four people against four candidates, one in each block of 128 bits, which is the size of a body. Four people feel
/// about half as many others as sixteen do.
struct Pairs {
  using Number = Floats;
  static constexpr int kPeople = 4;
  static constexpr int kCandidates = 4;

  CROWDSIM_SHARED static Ints repeated(const uint32_t* words) {
    return Ints(hn::LoadDup128(IntTag(), reinterpret_cast<const int32_t*>(words)));
  }

  CROWDSIM_SHARED static BodyOf<Ints> spread(const Body* bodies) {
    const auto all = hn::LoadU(IntTag(), &bodies->x);
    return {Ints(hn::Broadcast<0>(all)), Ints(hn::Broadcast<1>(all)), Ints(hn::Broadcast<2>(all)),
            Ints(hn::Broadcast<3>(all))};
  }

  CROWDSIM_SHARED static int keep(const Body* bodies, int count, Mask felt, Body* list) {
    const auto there = hn::FirstN(FloatTag(), size_t{kPeople} * crowdsim::lesser(count, kCandidates));
    uint64_t bits = 0;
    hn::StoreMaskBits(FloatTag(), hn::And(felt.raw, there), reinterpret_cast<uint8_t*>(&bits));
    bits |= bits >> 2;
    const uint64_t blocks = (bits | bits >> 1) & 0x1111;
    bits = blocks * 0xF;
    const auto kept = hn::LoadMaskBits(IntTag(), reinterpret_cast<const uint8_t*>(&bits));
    hn::StoreU(hn::Compress(hn::LoadU(IntTag(), &bodies->x), kept), IntTag(), &list->x);
    return __builtin_popcountll(blocks);
  }

  /// Each block changes places with the one so many away: 1 or 2.
  CROWDSIM_SHARED static Ints swapped(Ints field, int blocks) {
    return Ints(blocks == 1 ? hn::SwapAdjacentBlocks(field.raw) : hn::ConcatLowerUpper(IntTag(), field.raw, field.raw));
  }
};
#else
// With two blocks, what they spare the law is lost in listing.
using Pairs = OneCandidate<Floats>;
#endif

}  // namespace
}  // namespace HWY_NAMESPACE

__attribute__((flatten)) void CROWDSIM_WALK(const WalkBatch& batch) { walk_with<HWY_NAMESPACE::Pairs>(batch); }

}  // namespace crowdsim
