#include "sim/input/formula.h"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "sim/core/limits.h"
#include "sim/core/text.h"

namespace crowdsim {
namespace {

class Formula {
 public:
  Formula(std::string_view text, const Variables& variables, std::string where)
      : text_(text), rest_(text), variables_(variables), where_(std::move(where)) {}

  double value() {
    const double result = sum(0);
    if (!rest_.empty()) refuse(fmt::format("cannot go on with {}", in_quotes(rest_)));
    if (!std::isfinite(result)) refuse("has no finite value");
    return result;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(where_, fmt::format("the formula {} {}", in_quotes(text_), cause));
  }

  bool take(char sign) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    const bool found = rest_.starts_with(sign);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  double sum(int depth) {
    for (double result = product(depth);;) {
      const bool adds = take('+');
      if (!adds && !take('-')) return result;
      result += adds ? product(depth) : -product(depth);
    }
  }

  double product(int depth) {
    for (double result = factor(depth);;) {
      const bool multiplies = take('*');
      if (!multiplies && !take('/')) return result;
      result = multiplies ? result * factor(depth) : result / factor(depth);
    }
  }

  double factor(int depth) {
    if (depth > kDeepestNesting) refuse("is nested too deeply");
    if (take('-')) return -factor(depth + 1);
    if (take('(')) {
      const double inner = sum(depth + 1);
      if (!take(')')) refuse("lacks a ')'");
      return inner;
    }
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r\n+-*/()"));
    if (word.empty()) refuse("lacks a number or a variable");
    if ((word[0] < '0' || word[0] > '9') && word[0] != '.') return variable(word);
    double number = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
    if (error != std::errc()) refuse(fmt::format("has {}, which is no number", in_quotes(word)));
    rest_ = {end, rest_.end()};
    return number;
  }

  double variable(std::string_view name) {
    rest_.remove_prefix(name.size());
    if (const auto found = variables_.find(lower_case(name)); found != variables_.end()) return found->second;
    std::vector<std::string> names;
    for (const auto& known : variables_) names.push_back(known.first);
    throw InputError(where_, unknown("variable", name, names));
  }

  std::string_view text_;
  std::string_view rest_;
  const Variables& variables_;
  std::string where_;
};

}  // namespace

std::string with_values(std::string_view text, const Variables& variables, const std::string& where) {
  const bool is_number = text.starts_with('{') && text.find('}') == text.size() - 1;
  std::string result;
  for (size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const size_t close = text.find('}', open);
    if (close == std::string_view::npos) throw InputError(where, "a formula lacks its '}'");
    const double value = Formula(text.substr(open + 1, close - open - 1), variables, where).value();
    // Fifteen digits, so that 0.1 * 30 is a whole number.
    result += fmt::format("{}{:.15g}", text.substr(0, open), value);
    text.remove_prefix(close + 1);
  }
  return is_number ? fmt::format("{{{}}}", result) : result.append(text);
}

}  // namespace crowdsim
