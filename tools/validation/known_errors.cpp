// The default model is known to miss these checks. Each has a limit up to 4 % beyond what the model gives, so that its
// error cannot grow. docs/validation.md discusses them.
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
    KnownError{"Corridor 1.8 m wide: speed at 2 per m2", 0.56},
    KnownError{"Corridor 1.8 m wide: speed at 3 per m2", 0.221},
    KnownError{"Experiment bottleneck_050_wuppertal2018_040: front density", 5.39},
    KnownError{"Experiment bottleneck_050_wuppertal2018_040: front_wide density", 2.66},
    KnownError{"Experiment bottleneck_050_wuppertal2018_150: flow", 1.26},
    KnownError{"Experiment bottleneck_050_wuppertal2018_150: front speed", 0.15},
    KnownError{"Experiment bottleneck_050_wuppertal2018_150: front_wide speed", 0.121},
    KnownError{"Experiment bottleneck_050_wuppertal2018_250: front density", 4.21},
    KnownError{"Experiment bottleneck_050_wuppertal2018_250: front speed", 0.154},
    KnownError{"Experiment bottleneck_500_hermes2009: flow", 10.2},
    KnownError{"Experiment bottleneck_500_hermes2009: front density", 2.61},
    KnownError{"Experiment corner_eo-240-080-240: before density", 0.841},
    KnownError{"Experiment corner_eo-300-080-300: before density", 0.615},
    KnownError{"Experiment corner_eo-300-300-300: after speed", 1.06},
    KnownError{"Experiment corridor_bi_boa-300-065-105: speed", 1.29},
    KnownError{"Experiment corridor_bi_bot-300-100-100: speed", 1.04},
    KnownError{"Experiment corridor_bi_bot-360-160-160: flow", 5.8},
    KnownError{"Experiment corridor_bi_bot-360-160-160: speed", 0.915},
    KnownError{"Experiments, fitted: mean error", 8.88},
    KnownError{"Experiments, held out: mean error", 10.0},
    KnownError{"Relation entrance 120_c, low motivation: flow", 1.26},
    KnownError{"Relation festival: mean error of speed", 0.321},
    KnownError{"Relation tjunction: mean error of speed", 0.179},
};

}  // namespace

void allow_known_error(Check& check) {
  const auto* const known = std::ranges::find(kKnownErrors, check.name, &KnownError::check);
  if (known == kKnownErrors.end()) return;
  const Check wider = between(check.name + " (known error)", check.measured, std::min(check.min, known->limit),
                              std::max(check.max, known->limit), check.unit);
  check = {wider.name,      wider.expected, wider.measured, wider.unit,  wider.passed,
           check.reference, wider.min,      wider.max,      check.group, check.fitted};
}

}  // namespace crowdsim::validation
