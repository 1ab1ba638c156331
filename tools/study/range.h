#pragma once
#include <map>
#include <string>
#include <vector>

namespace crowdsim::study {

/// A choice has a value for each of the things that a study varies.
using Choice = std::map<std::string, double>;

inline constexpr size_t kMostRuns = 1'000'000;

/// A range lists the values that one thing takes.
struct Range {
  std::string name;
  std::vector<double> values;
};

/// Each is NAME=A,B,C or NAME=FROM:TO:STEP. Without STEP, a round one gives at least `parts` parts. Throws InputError.
std::vector<Range> ranges_from(const std::vector<std::string>& texts, int parts);

/// Returns every combination; the last range changes fastest. Throws InputError if there are more than `most`.
std::vector<Choice> combinations(const std::vector<Range>& ranges, size_t most);

/// Returns a text such as "a = 1, b = 2".
std::string label_of(const Choice& choice);

}  // namespace crowdsim::study
