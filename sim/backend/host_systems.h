#pragma once
#include "sim/backend/behaviour_system.h"
#include "sim/backend/flow_field_updater.h"
#include "sim/measure/measure.h"
#include "sim/step/stages.h"

namespace crowdsim {

/// This class holds all that changes in a run apart from the people and the measurements: doors, flow fields, path
/// followers and behaviour. It does the host's part of a step for every back end.
class HostSystems {
 public:
  /// The world and the device must outlive it.
  HostSystems(const World& world, const SimState& state, Device& device);

  /// Returns the step's view of the world. The back end must fill in the pointers for arrivals.
  [[nodiscard]] const StepView& view() const { return view_; }
  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const FlowFieldUpdater& field_updater() const { return field_updater_; }
  [[nodiscard]] BehaviourSystem& behaviour_system() { return behaviour_system_; }
  /// Tells which of the optional stages this run needs. The answer never changes.
  [[nodiscard]] StepFeatures features(const MeasureView& measure_view) const;
  /// Returns how many doors the meter stage has to refill, which is 0 if no door limits flow.
  [[nodiscard]] uint32_t metered_doors() const { return metered_doors_; }

  /// Starts a step and returns its number, counted from 1. A back end calls it before the step's first stage.
  uint32_t begin_step();
  /// Runs the routes stage of the step that has begun: scheduled doors, then hazards, then flow fields.
  void update_routes(const CrowdView& crowd);

  [[nodiscard]] const ShutDoors& shut() const { return shut_; }
  void set_door(uint32_t door, bool shut);

  /// Sets the credit that a door regains in each step. It returns false, and changes nothing, if the meter stage does
  /// not cover the door.
  bool set_refill(uint32_t door, int64_t refill);

  /// Returns the number of steps taken, without asking the device. Unlike StepCounters::step, it keeps counting in an
  /// empty plan.
  [[nodiscard]] uint32_t step() const { return step_; }

  [[nodiscard]] bool has_followers() const { return follower_count_ > 0; }
  /// Returns whether any follower needs a new path, or a door has changed since paths were last planned.
  [[nodiscard]] bool paths_wanted() const;
  [[nodiscard]] Followers followers() const;
  /// Replaces the followers. It returns false, and changes nothing, if they need more room than there is.
  bool set_followers(const Followers& followers);

  /// Fills in the state's doors, routes, followers and behaviour.
  void save(SimState& state) const;

 private:
  const World& world_;
  Device& device_;
  BehaviourSystem behaviour_system_;
  FlowFieldUpdater field_updater_;
  StepView view_;
  uint32_t step_;
  ShutDoors planned_for_;
  ShutDoors shut_;
  uint32_t metered_doors_ = 0;
  size_t follower_count_;
  size_t waypoint_count_;
  size_t waypoint_room_;
  Point* waypoints_;
};

}  // namespace crowdsim
