#include "tools/study/range.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/core/text.h"

namespace crowdsim::study {
namespace {

std::vector<double> numbers_in(std::string_view text, char separator, const std::string& where) {
  std::vector<double> numbers;
  for (size_t from = 0; from <= text.size();) {
    const std::string_view part = text.substr(from, text.find(separator, from) - from);
    const std::optional<double> number = part.find(',') == std::string_view::npos ? number_from(part) : std::nullopt;
    if (!number || std::abs(*number) > 1e9)
      throw InputError(where, fmt::format("expected a number up to 1e9, not {}", in_quotes(part)));
    numbers.push_back(*number);
    from += part.size() + 1;
  }
  return numbers;
}

double round_step(double most) {
  const double power = std::pow(10, std::floor(std::log10(most) + 1e-9));
  const double times = most / power + 1e-9;
  return power * (times >= 5 ? 5 : times >= 2 ? 2 : 1);
}

std::vector<double> steps_of(const std::vector<double>& numbers, int parts, bool counts, const std::string& where) {
  if (numbers.size() > 3) throw InputError(where, "expected FROM:TO:STEP");
  const double width = numbers[1] - numbers[0];
  if (width < 1e-6) throw InputError(where, "in FROM:TO:STEP, TO must be above FROM");
  const double step = numbers.size() == 3 ? numbers[2] : std::max(round_step(width / parts), counts ? 1.0 : 0.0);
  if (step < 1e-9 || step > width * (1 + 1e-9) || width / step > kMostRuns)
    throw InputError(where, fmt::format("in FROM:TO:STEP, STEP must give from 2 to {} values", with_commas(kMostRuns)));
  std::vector<double> values(static_cast<size_t>(width / step + 1e-6) + 1);
  // Values are rounded, so that 0.1:0.3:0.1 ends at the number that one would type.
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = std::stod(fmt::format("{:.9f}", numbers[0] + static_cast<double>(i) * step)) + 0.0;
  return values;
}

Range range_from(const std::string& text, int parts) {
  const std::string where = "--vary " + in_quotes(text);
  const size_t sign = text.rfind('=');
  if (sign == std::string::npos || sign == 0) throw InputError(where, "expected NAME=A,B,C or NAME=FROM:TO:STEP");
  const std::string values = text.substr(sign + 1);
  const std::string name = lower_case(text.substr(0, sign));
  const bool counts = name == "agents" || name.ends_with(".count") || name.ends_with(".total");
  const Range range{text.substr(0, sign), values.find(':') == std::string::npos
                                              ? numbers_in(values, ',', where)
                                              : steps_of(numbers_in(values, ':', where), parts, counts, where)};
  if (std::set(range.values.begin(), range.values.end()).size() < range.values.size())
    throw InputError(where, "a value comes twice");
  if (range.name == "seed") throw InputError(where, "seeds are varied by --runs, from --seed on");
  if (range.name == "agents" && std::ranges::any_of(range.values, [](double n) { return n < 1 || n != std::floor(n); }))
    throw InputError(where, "numbers of people must be whole, and at least 1");
  return range;
}

}  // namespace

std::vector<Range> ranges_from(const std::vector<std::string>& texts, int parts) {
  std::vector<Range> ranges;
  for (const std::string& text : texts) {
    ranges.push_back(range_from(text, parts));
    if (std::ranges::count(ranges, ranges.back().name, &Range::name) > 1)
      throw InputError("--vary", in_quotes(ranges.back().name) + " is given twice");
  }
  return ranges;
}

std::vector<Choice> combinations(const std::vector<Range>& ranges, size_t most) {
  std::vector<Choice> all(1);
  for (const Range& range : ranges) {
    if (all.size() * range.values.size() > most)
      throw InputError("--vary", fmt::format("a sweep may have at most {} runs in all", with_commas(kMostRuns)));
    std::vector<Choice> longer;
    for (const Choice& choice : all) {
      for (const double value : range.values) longer.emplace_back(choice)[range.name] = value;
    }
    all = std::move(longer);
  }
  return all;
}

std::string label_of(const Choice& choice) {
  std::string label;
  for (const auto& [name, value] : choice) label += fmt::format("{}{} = {}", label.empty() ? "" : ", ", name, value);
  return label;
}

}  // namespace crowdsim::study
