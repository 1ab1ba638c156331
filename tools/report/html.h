// These functions make pieces of a page. A parameter named `text` is escaped; one named `html` is not.
#pragma once
#include <string>
#include <vector>

namespace crowdsim::report {

std::string escaped(std::string_view text);
std::string element(std::string_view tag, std::string_view text);
std::string figure(const std::string& html, std::string_view text);
/// Returns a table of texts, whose first row is the header.
std::string table(const std::vector<std::vector<std::string>>& rows);
/// Returns large values, each above its label.
std::string key_figures(const std::vector<std::pair<std::string, std::string>>& values_and_labels);
/// Returns labels, each after its colour.
std::string legend(const std::vector<std::pair<std::string, std::string>>& colours_and_labels);
/// Returns a link that holds `bytes` and saves them.
std::string download(const std::string& name, std::string_view bytes);
std::string page(std::string_view title, const std::string& html);

}  // namespace crowdsim::report
