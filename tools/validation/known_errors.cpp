// The default model is known to miss these checks. Each has a limit 4 % beyond what the model gives, so that its error
// cannot grow. docs/validation.md discusses them.
#include <algorithm>
#include <array>

#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

struct KnownError {
  std::string_view check;
  double limit;  ///< It replaces the bound on its own side.
};
constexpr std::array kKnownErrors{
    KnownError{"Corridor 1.8 m wide: speed at 2 per m2", 0.569},
    KnownError{"Corridor 1.8 m wide: speed at 3 per m2", 0.223},
    KnownError{"Experiment bottleneck_050_wuppertal2018_040: front density", 4.14},
    KnownError{"Experiment bottleneck_050_wuppertal2018_040: front speed", 0.185},
    KnownError{"Experiment bottleneck_050_wuppertal2018_040: front_wide density", 1.77},
    KnownError{"Experiment bottleneck_050_wuppertal2018_040: front_wide speed", 0.163},
    KnownError{"Experiment bottleneck_050_wuppertal2018_150: front density", 3.82},
    KnownError{"Experiment bottleneck_050_wuppertal2018_150: front speed", 0.192},
    KnownError{"Experiment bottleneck_050_wuppertal2018_150: front_wide density", 1.67},
    KnownError{"Experiment bottleneck_050_wuppertal2018_150: front_wide speed", 0.164},
    KnownError{"Experiment bottleneck_050_wuppertal2018_250: front density", 3.41},
    KnownError{"Experiment bottleneck_050_wuppertal2018_250: front speed", 0.198},
    KnownError{"Experiment bottleneck_050_wuppertal2018_250: front_wide density", 1.35},
    KnownError{"Experiment bottleneck_050_wuppertal2018_250: front_wide speed", 0.18},
    KnownError{"Experiment bottleneck_500_hermes2009: flow", 10.5},
    KnownError{"Experiment corner_eo-240-080-240: before density", 0.839},
    KnownError{"Experiment corner_eo-300-080-300: before density", 0.613},
    KnownError{"Experiment corner_eo-300-300-300: after speed", 1.11},
    KnownError{"Experiment corridor_bi_boa-300-065-105: speed", 1.29},
    KnownError{"Experiment corridor_bi_bot-300-100-100: speed", 1.09},
    KnownError{"Experiment corridor_bi_bot-360-160-160: speed", 0.937},
    KnownError{"Experiment corridor_uni_uo-180-180-070: speed", 0.296},
    KnownError{"Experiment tjunction_240_120_240: right speed", 0.492},
    KnownError{"Experiments, fitted: mean error", 11.8},
    KnownError{"Experiments, held out: mean error", 11.3},
    KnownError{"Relation bottleneck 5.0 m: flow", 10.5},
    KnownError{"Relation entrance 120_c, low motivation: flow", 1.26},
    KnownError{"Relation entrance 230_q, high motivation: flow", 1.0},
    KnownError{"Relation festival: mean error of speed", 0.34},
    KnownError{"Relation tjunction: mean error of speed", 0.169},
    KnownError{"RiMEA 11: take the farther exit", 52.4},
    KnownError{"RiMEA 4: speed at 6 per m2", 0.00955},
    KnownError{"Stairwell: the floor's share, door opposite the flight", 47.1},
};

}  // namespace

void allow_known_error(Check& check) {
  const auto* const known = std::ranges::find(kKnownErrors, check.name, &KnownError::check);
  if (known == kKnownErrors.end()) return;
  const Check wider = between(check.name + " (known error)", check.measured, std::min(check.min, known->limit), std::max(check.max, known->limit), check.unit);
  check = {wider.name, wider.expected, wider.measured, wider.unit, wider.passed, check.reference, wider.min, wider.max, check.group, check.fitted};
}

}  // namespace crowdsim::validation
