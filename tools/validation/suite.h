// The verification tests and the comparisons with experiments.
#pragma once
#include <cmath>
#include <filesystem>
#include <functional>

#include "crowdsim/simulation.h"

namespace crowdsim::validation {

struct Options {
  bool full = false;
  std::optional<int> seeds;       ///< Replaces each case's own number.
  Overrides overrides;            ///< Its seed is the first.
  std::vector<std::string> only;  ///< Case names, or their first words; empty means all.
  std::filesystem::path data;     ///< The folder that holds `experiments`.
  Compute compute;
};

/// One number, and what it should be.
struct Check {
  std::string name;
  std::string expected;
  double measured = 0;  ///< NaN if the run gave none.
  std::string unit;
  std::optional<bool> passed;         ///< Nothing for a figure that has no criterion.
  std::optional<double> reference{};  ///< What real people did.

  double min = -HUGE_VAL;  ///< The bounds of the criterion.
  double max = HUGE_VAL;
  std::string group{};  ///< The errors of a group must be small on average too.

  /// Relative to the reference.
  [[nodiscard]] double error() const { return std::abs(measured / reference.value_or(NAN) - 1); }
};
using Checks = std::vector<Check>;

/// What one run yields, or the means of that over seeds.
using Numbers = std::vector<double>;
/// The means of each trial of a case.
using Runs = std::vector<Numbers>;

/// A scenario that is run once per seed.
struct Trial {
  Scenario scenario;
  std::function<Numbers(Simulation&)> observe;
};

struct Case {
  std::string name;
  int quick_seeds;
  std::vector<Trial> trials;
  std::function<Checks(const Runs&)> judge;
  int full_seeds = 10;
};

struct Suite {
  std::vector<Case> cases;
  std::vector<std::string> skipped;  ///< What was left out, and why.
};

void add_guidelines(Suite& suite, const Options& options);
void add_stairs(Suite& suite, const Options& options);
void add_manners(Suite& suite, const Options& options);
void add_doors(Suite& suite, const Options& options);
void add_rings(Suite& suite, const Options& options);
void add_experiments(Suite& suite, const Options& options);

/// The cases that the options select. Throws InputError.
Suite make_suite(const Options& options);

/// Runs the trials side by side. `progress` gets the share that is done, from one thread at a time.
Checks run_suite(const Suite& suite, const Options& options, const std::function<void(double)>& progress);

}  // namespace crowdsim::validation
