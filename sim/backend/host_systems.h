#pragma once
#include "sim/backend/behaviour_system.h"
#include "sim/backend/flow_field_updater.h"

namespace crowdsim {

/// All that changes in a run apart from the people and the readings: doors, routes, errands and behaviour. It does the
/// host's part of a step for either back end.
class Scenery {
 public:
  /// The world and the processor must outlive it.
  Scenery(const World& world, const State& state, Processor& processor);

  /// The arrival pointers are left for the back end to fill.
  [[nodiscard]] const StepView& view() const { return view_; }
  [[nodiscard]] Processor& processor() const { return processor_; }
  [[nodiscard]] const Router& router() const { return router_; }
  [[nodiscard]] Director& director() { return director_; }
  /// Whether before_step() can change doors, routes or hazards. It must be called in any case.
  [[nodiscard]] bool live() const { return router_.live() || !shut_.empty() || director_.hazards().any(); }
  /// How many doors the meter stage has to refill; 0 if none limits flow.
  [[nodiscard]] uint32_t metered_doors() const { return metered_doors_; }

  void before_step(const CrowdView& crowd);

  [[nodiscard]] const DoorStates& shut() const { return shut_; }
  void set_door(uint32_t door, bool shut);

  /// Returns false, and changes nothing, if the meter stage does not cover the door.
  bool set_refill(uint32_t door, int64_t refill);

  /// The number of steps taken, without asking the device. Unlike Counters::step, it runs on in an empty plan.
  [[nodiscard]] uint32_t step() const { return step_; }

  [[nodiscard]] bool has_errands() const { return errand_count_ > 0; }
  /// Whether anyone has gone astray, or a door has changed since paths were last sought.
  [[nodiscard]] bool paths_wanted() const;
  [[nodiscard]] Errands errands() const;
  /// Returns false, and changes nothing, if they need more room than there is.
  bool set_errands(const Errands& errands);

  /// Fills in its part.
  void save(State& state) const;

 private:
  const World& world_;
  Processor& processor_;
  Director director_;
  Router router_;
  StepView view_;
  uint32_t step_;
  DoorStates planned_for_;
  DoorStates shut_;
  uint32_t metered_doors_ = 0;
  size_t errand_count_;
  size_t waypoint_count_;
  size_t waypoint_room_;
  Point* waypoints_;
};

}  // namespace crowdsim
