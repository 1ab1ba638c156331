// Pieces of a page. A parameter named `text` is escaped; one named `html` is not.
#pragma once
#include <string>
#include <vector>

namespace crowdsim::report {

std::string escaped(std::string_view text);
std::string element(std::string_view tag, std::string_view text);
std::string figure(const std::string& html, std::string_view text);
/// Of texts. The first row is the header.
std::string table(const std::vector<std::vector<std::string>>& rows);
/// Large values, each above its label.
std::string key_figures(const std::vector<std::pair<std::string, std::string>>& values_and_labels);
/// Labels, each after its colour.
std::string legend(const std::vector<std::pair<std::string, std::string>>& colours_and_labels);
/// A link that saves `bytes`, which it holds.
std::string download(const std::string& name, std::string_view bytes);
std::string page(std::string_view title, const std::string& html);

}  // namespace crowdsim::report
