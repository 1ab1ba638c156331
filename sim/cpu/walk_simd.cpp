// This file is compiled once per instruction set, and CROWDSIM_WALK names the result. Everything is inlined into that
// one function, since the linker could hand a shared out-of-line copy to a processor that cannot run it. A test checks
// this.
#include "sim/cpu/lanes.h"
#include "sim/cpu/walk_lanes.h"

namespace crowdsim {
namespace HWY_NAMESPACE {
namespace {

/// A lane holds a person. A body fills a block of 128 bits, so four vectors of bodies become a vector for each field by
/// a transposition within the blocks. walk_scalar.cpp describes the members.
struct VectorLanes {
  using Number = Floats;
  static constexpr int kCount = HWY_MAX_BYTES / 4;
  static constexpr int kBlocks = kCount / 4;

  CROWDSIM_HOST_DEVICE static constexpr int person_in(int lane) { return lane % 4 * kBlocks + lane / 4; }

  CROWDSIM_HOST_DEVICE static BodyOf<Ints> load(const void* records) {
    const auto* words = static_cast<const int32_t*>(records);
    const auto part = [&](ptrdiff_t i) { return Ints(hn::LoadU(IntTag(), words + i * kCount)); };
    return transposed({part(0), part(1), part(2), part(3)});
  }

  CROWDSIM_HOST_DEVICE static void store(const BodyOf<Ints>& fields, Body* to) {
    const BodyOf<Ints> parts = transposed(fields);
    hn::StoreU(parts.x.raw, IntTag(), &to[0].x);
    hn::StoreU(parts.y.raw, IntTag(), &to[kBlocks].x);
    hn::StoreU(parts.velocity.raw, IntTag(), &to[ptrdiff_t{2} * kBlocks].x);
    hn::StoreU(parts.packed.raw, IntTag(), &to[ptrdiff_t{3} * kBlocks].x);
  }

  CROWDSIM_HOST_DEVICE static BodyOf<Ints> gather(const Body* bodies, const int32_t* slots) {
    const auto part = [&](int i) { return Ints(blocks(IntTag(), bodies, slots + i)); };
    return transposed({part(0), part(1), part(2), part(3)});
  }

  CROWDSIM_HOST_DEVICE static int keep(Mask mask, int32_t first, int32_t* list) {
#if HWY_MAX_BYTES == 64
    const auto kept = hn::Compress(slots_from<VectorLanes>(first).raw, hn::RebindMask(IntTag(), mask.raw));
#else
    // Highway's Compress would copy a table like this one to the stack in every call.
    static constexpr auto kPeople = [] {
      struct {
        uint8_t of[1 << kCount][kCount];  // NOLINT(modernize-avoid-c-arrays)
      } people{};
      for (int bits = 0; bits < 1 << kCount; ++bits) {
        for (int lane = 0, count = 0; lane < kCount; ++lane) {
          if ((bits >> lane & 1) != 0) people.of[bits][count++] = static_cast<uint8_t>(person_in(lane));
        }
      }
      return people;
    }();
    uint8_t bits = 0;
    hn::StoreMaskBits(FloatTag(), mask.raw, &bits);
    const auto people = hn::LoadU(hn::Rebind<uint8_t, IntTag>(), kPeople.of[bits]);
    const auto kept = hn::PromoteTo(IntTag(), people) + Ints(first).raw;
#endif
    hn::StoreU(kept, IntTag(), list);
    return static_cast<int>(hn::CountTrue(FloatTag(), mask.raw));
  }

 private:
  /// Fills each block with the body of every fourth slot.
  template <class Tag>
  CROWDSIM_HOST_DEVICE static hn::Vec<Tag> blocks(Tag tag, const Body* bodies, const int32_t* slots) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
      return hn::Load(tag, &bodies[to_index(*slots)].x);
    } else {
      const hn::Half<Tag> half;
      return hn::Combine(tag, blocks(half, bodies, slots + hn::MaxLanes(half)), blocks(half, bodies, slots));
    }
  }
  CROWDSIM_HOST_DEVICE static size_t to_index(int32_t slot) { return static_cast<uint32_t>(slot); }

  CROWDSIM_HOST_DEVICE static BodyOf<Ints> transposed(const BodyOf<Ints>& in) {
    const IntTag narrow;
    const hn::Repartition<int64_t, IntTag> wide;
    const auto low_01 = hn::BitCast(wide, hn::InterleaveLower(narrow, in.x.raw, in.y.raw));
    const auto low_23 = hn::BitCast(wide, hn::InterleaveLower(narrow, in.velocity.raw, in.packed.raw));
    const auto high_01 = hn::BitCast(wide, hn::InterleaveUpper(narrow, in.x.raw, in.y.raw));
    const auto high_23 = hn::BitCast(wide, hn::InterleaveUpper(narrow, in.velocity.raw, in.packed.raw));
    return {Ints(hn::BitCast(narrow, hn::InterleaveLower(wide, low_01, low_23))),
            Ints(hn::BitCast(narrow, hn::InterleaveUpper(wide, low_01, low_23))),
            Ints(hn::BitCast(narrow, hn::InterleaveLower(wide, high_01, high_23))),
            Ints(hn::BitCast(narrow, hn::InterleaveUpper(wide, high_01, high_23)))};
  }
};

}  // namespace
}  // namespace HWY_NAMESPACE

__attribute__((flatten)) float CROWDSIM_WALK(const WalkBatch& batch) {
  return walk_with<HWY_NAMESPACE::VectorLanes>(batch);
}

}  // namespace crowdsim
