// This is the reference path. It takes one person at a time, with the instructions that every processor has.
#include "sim/cpu/walk_lanes.h"

namespace crowdsim {
namespace {

/// This is the simplest `Lanes`. walk_simd.cpp has the other.
struct OneLane {
  using Number = float;
  static constexpr int kCount = 1;

  /// Returns which of kCount consecutive people load() puts in a lane.
  static constexpr int person_in(int /*lane*/) { return 0; }
  /// Loads consecutive records of four words, such as bodies.
  static Body load(const void* records) {
    Body words{};
    memcpy(&words, records, sizeof words);
    return words;
  }
  static void store(const Body& body, Body* to) { *to = body; }
  /// Loads the body of a slot into each lane.
  static Body gather(const Body* bodies, const int32_t* slots) { return bodies[*slots]; }
  /// Writes to `list` those of the slots from `first` on whose lanes are in the mask, and returns their number. It may
  /// write kCount of them.
  static int keep(bool mask, int32_t first, int32_t* list) {
    *list = first;
    return mask ? 1 : 0;
  }
};

}  // namespace

void SlotBuffer::grow(size_t count) {
  storage.resize(count + count / 4);
  slots = storage.data();
  room = storage.size();
}

float walk_scalar(const WalkBatch& batch) { return walk_with<OneLane>(batch); }

}  // namespace crowdsim
