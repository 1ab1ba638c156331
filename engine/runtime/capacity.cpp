#include "engine/runtime/capacity.h"

#include "engine/runtime/profiler.h"
#include "sim/core/text.h"

namespace crowdsim::engine {
namespace {

/// A trial ignores its first kWarmUp frames and judges the next kTimed.
constexpr size_t kWarmUp = 10;
constexpr size_t kTimed = 100;
constexpr uint64_t kFewest = 100;

}  // namespace

void Bisection::report(bool passed) {
  (passed ? passed_ : failed_) = trial_;
  if (failed_ == 0) {
    trial_ = passed_ == most_ ? 0 : std::min(4 * passed_, most_);
  } else if (passed_ == 0) {
    trial_ = failed_ > kFewest ? failed_ / 4 : 0;
  } else {
    const auto middle = static_cast<uint64_t>(std::sqrt(static_cast<double>(passed_) * static_cast<double>(failed_)));
    trial_ = 10 * failed_ > 11 * passed_ && middle > passed_ ? middle : 0;
  }
}

CapacitySearch::CapacitySearch(Session& session)
    : session_(session),
      sizes_(std::max<uint64_t>(session.playback().world().people(), kFewest),
             std::max<uint64_t>(session.most_people(), 1)) {
  start_trial();
}

void CapacitySearch::start_trial() {
  frames_.clear();
  world_before_ = session_.playback().world_number();
  session_.playback().paused = false;
  session_.playback().speed = 1;
  session_.set_population(sizes_.trial(), true);
}

bool CapacitySearch::update(double frame_ms) {
  if (!session_.idle()) return true;
  const bool loaded = session_.playback().world_number() != world_before_;
  if (session_.playback().status().steps_last_frame > 0 || session_.playback().status().now.finished())
    frames_.push_back(frame_ms);
  // One frame in twenty may be late.
  const auto late = frames_.size() <= kWarmUp ? 0
                                              : std::count_if(frames_.begin() + kWarmUp, frames_.end(),
                                                              [](double ms) { return ms > kFrameBudget; });
  const bool holds = loaded && late <= static_cast<int64_t>(kTimed / 20);
  if (holds && frames_.size() < kWarmUp + kTimed) return true;
  sizes_.report(holds);
  if (sizes_.trial() > 0) {
    start_trial();
    return true;
  }
  const uint64_t best = sizes_.best();
  if (best > 0) session_.set_population(best, true);
  session_.when_idle([&session = session_, best] {
    session.notify(
        best == 0 ? "Drawing alone is too slow here for 60 frames a second."
                  : "The largest crowd that fits and holds 60 frames a second here: " + count_of_people(best) + ".");
    session.notice.stays = true;
  });
  return false;
}

}  // namespace crowdsim::engine
