// The seam between the models and the rest. A law is a class like Classic: `prepare` runs once per person, `interact`
// once per pair on floats or SIMD vectors, and `next_velocity` turns the sums into a velocity. `Self` and `Sums`
// hold 32-bit fields only, and zeroed sums stand for "no neighbours". Both back ends instantiate every law in
// `MovementModel`.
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

struct ModelInfo {
  std::string name;
  Profile person;  ///< For crowds that name no profile.
  std::vector<ParameterInfo> parameters;
  MovementModel (*make)(const std::vector<double>& values);

  /// Throws InputError unless `parameter` is one of the model's and `value` in its range.
  void check(const Text& parameter, double value) const;
};

/// The first is the default.
const std::vector<ModelInfo>& models();

/// Throws InputError for an unknown name.
const ModelInfo& find_model(const Text& name);

MovementModel make_movement_model(const Model& model);

/// The distance in metres within which people interact.
float range_of(const MovementModel& law);

}  // namespace crowdsim
