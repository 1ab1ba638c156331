#include "engine/playback.h"

#include <algorithm>
#include <utility>

#include "sim/core/memory.h"
#include "sim/core/stopwatch.h"
#include "sim/core/text.h"
#include "sim/cuda/cuda_backend.h"
#include "sim/scenes/scenes.h"
#include "sim/world/placement.h"
#include "sim/world/world.h"

namespace crowdsim::engine {

Playback::Playback(Setup setup)
    : setup_(std::move(setup)), simulation_(setup_.load()), statistics_(simulation_.statistics()) {
  find_limit();
}

std::vector<StageTime> Playback::advance(double real_seconds, bool hold_frame_rate) {
  const bool changed = apply_commands();
  const bool idle = paused || (!changed && statistics_.finished());
  steps_last_frame_ = idle ? 0 : timestep_.advance(real_seconds, speed, hold_frame_rate ? step_ms_ : 0);
  std::vector<StageTime> stages;
  if (steps_last_frame_ > 0) {
    const Stopwatch watch;
    simulation_.step(steps_last_frame_ - 1);
    stages = simulation_.profiled_step();
    step_ms_ = watch.ms() / steps_last_frame_;
  }
  if (changed || steps_last_frame_ > 0) statistics_ = simulation_.statistics();
  return stages;
}

void Playback::step_once() {
  paused = true;
  commands_.emplace_back([this] { simulation_.step(); });
}

void Playback::reset() {
  commands_.emplace_back([this] { simulation_.reset(); });
}

void Playback::set_parameter(const std::string& name, double value) {
  commands_.emplace_back([this, name, value] { simulation_.set_parameter(name, value); });
}

void Playback::set_event(const std::string& name, bool on) {
  commands_.emplace_back([this, name, on] { simulation_.set_event(name, on); });
}

void Playback::skip(double seconds) {
  commands_.emplace_back([this, seconds] { simulation_.step(static_cast<int>(step_at(seconds))); });
}

void Playback::set_door(const std::string& name, bool open) {
  commands_.emplace_back([this, name, open] { simulation_.set_door(name, open); });
}

void Playback::set_device(Compute::Device device) {
  commands_.emplace_back([this, device] {
    Compute compute = setup_.compute;
    compute.device = device;
    simulation_.set_compute(compute);
    setup_.compute = compute;
    find_limit();
  });
}

void Playback::set_population(uint64_t count) {
  commands_.emplace_back([this, count] {
    if (grows_with_crowd(setup_.scenario) && count > simulation_.world().start.arrivals.size() * 3 / 2) {
      Setup larger = setup_;
      larger.overrides.agents = count;
      next_ = std::async(std::launch::async, [larger] { return larger.load(); });
    } else if (const uint64_t reached = simulation_.set_population(count); reached < count) {
      notice_ = "The plan is full at " + count_of_people(reached) + ".";
    }
  });
}

bool Playback::apply_commands() {
  if (loading() && next_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    commands_.emplace(commands_.begin(), [this] { adopt_next(); });
  }
  if (commands_.empty()) return false;
  notice_.clear();
  for (const auto& command : std::exchange(commands_, {})) {
    try {
      command();
    } catch (const std::bad_alloc&) {
      notice_ = "There is not enough memory for that.";
    } catch (const std::runtime_error& error) {
      notice_ = error.what();
    }
  }
  return true;
}

void Playback::adopt_next() {
  Simulation next = next_.get();
  for (const auto& [name, value] : simulation_.model().parameters) next.set_parameter(name, value);
  if (next.backend().is_cuda() != simulation_.backend().is_cuda()) next.set_compute(setup_.compute);
  simulation_ = std::move(next);
  ++world_number_;
  notice_ = "The plan grew to fit, so the run started again.";
}

void Playback::find_limit() {
  most_people_ = people_that_fit_host();
  if (simulation_.backend().is_cuda()) most_people_ = std::min(most_people_, people_that_fit_gpu());
  if (grows_with_crowd(setup_.scenario)) return;
  const World& world = simulation_.world();
  float radius = kLargestRadius;
  for (const Group& group : world.groups) radius = std::min(radius, group.traits.largest_radius());
  most_people_ = std::min(most_people_, packing_bound(world.plan.walkable(), radius));
}

}  // namespace crowdsim::engine
