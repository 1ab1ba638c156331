// This is the interface between the movement models (the operational level, or local avoidance) and the rest. A model
// is a class like Classic: `prepare` runs once per person, `interact` runs once per pair on floats or SIMD vectors, and
// `next_velocity` turns the sums into a velocity. `Self` and `Sums` hold 32-bit fields only, and zeroed sums stand for
// "no neighbours". Both back ends instantiate every model in `MovementModel`.
#pragma once
#include <string>
#include <variant>
#include <vector>

#include "crowdsim/models.h"
#include "sim/model/calibrated.h"
#include "sim/model/classic.h"
#include "sim/model/profiles.h"

namespace crowdsim {

using MovementModel = std::variant<Calibrated, Classic>;

/// This describes a model that a scenario can name, and makes it from the values of its parameters.
struct ModelInfo {
  std::string name;
  Profile person;  ///< Crowds that name no profile get this one.
  std::vector<ParameterInfo> parameters;
  MovementModel (*make)(const std::vector<double>& values);

  /// Throws InputError unless `parameter` is one of the model's and `value` is in its range.
  void check(const Text& parameter, double value) const;
};

/// Returns all models. The first is the default.
const std::vector<ModelInfo>& models();

/// Returns the model of that name, or the default for an empty name. Throws InputError for an unknown one.
const ModelInfo& find_model(const Text& name);

MovementModel make_movement_model(const Model& model);

/// Returns the distance in metres within which people interact.
float range_of(const MovementModel& model);

}  // namespace crowdsim
