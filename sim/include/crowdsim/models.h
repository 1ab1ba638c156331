/// @file
/// This header lists the movement models and their parameters. docs/models.md explains them.
#pragma once
#include <string>
#include <vector>

#include "crowdsim/scenario.h"

namespace crowdsim {

/// This describes one parameter of a movement model, as a slider or a fit needs it.
struct ParameterInfo {
  std::string name;
  double initial;  ///< The parameter has this value unless a scenario sets it.
  double min;
  double max;
  std::string unit;
  std::string meaning;
};

/// Returns the names of the models. The first is the default.
CROWDSIM_API std::vector<std::string> model_names();
/// Returns the parameters of the model of that name, or of the default one for an empty name. Throws InputError.
CROWDSIM_API std::vector<ParameterInfo> parameters_of(const std::string& model);
/// Returns the model under its own name, with the value of every parameter. Throws InputError for an unknown name or a
/// value out of range.
CROWDSIM_API Model with_defaults(const Model& model);

}  // namespace crowdsim
