#include "sim/import/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/core/text.h"

namespace crowdsim {
namespace {

struct Names {
  const char* role;
  std::vector<std::string_view> words;
};

/// Folds a letter that takes two bytes in UTF-8.
unsigned lower_letter(unsigned letter) {
  const auto in = [&](unsigned first, unsigned last) { return letter >= first && letter <= last; };
  if ((in(0xC0, 0xDE) && letter != 0xD7) || in(0x391, 0x3AB) || in(0x410, 0x42F)) return letter + 0x20;
  if (in(0x400, 0x40F)) return letter + 0x50;
  if (in(0x100, 0x137) || in(0x14A, 0x177)) return letter | 1;
  if (in(0x139, 0x148) || in(0x179, 0x17E)) return letter + letter % 2;
  return letter;
}

}  // namespace

std::string folded(std::string_view name) {
  std::string text = lower_case(name);
  for (size_t i = 1; i < text.size(); ++i) {
    const unsigned lead = static_cast<unsigned char>(text[i - 1]);
    if (lead >> 5 != 6) continue;
    const unsigned letter = lower_letter((lead & 0x1F) << 6 | (static_cast<unsigned char>(text[i]) & 0x3F));
    text[i - 1] = static_cast<char>(0xC0 | letter >> 6);
    text[i] = static_cast<char>(0x80 | (letter & 0x3F));
  }
  return text;
}

std::string role_by_name(std::string_view name) {
  static const std::vector<Names> known{{"walkable", {"walkablearea", "walkable"}},
                                        {"obstacles", {"obstacle", "hole"}},
                                        {"exits", {"exit"}},
                                        {"crowds", {"distribution", "crowd"}},
                                        {"waypoints", {"waypoint"}},
                                        {"journeys", {"journey"}},
                                        {"parameters", {"parameter"}}};
  std::string word = lower_case(stem_of(name));
  std::erase_if(word, [](char c) { return c == '-' || c == '_' || c == ' '; });
  if (word.starts_with("jps")) word.erase(0, 3);
  if (word.ends_with('s')) word.pop_back();
  const auto found = std::ranges::find_if(known, [&](const Names& n) { return std::ranges::count(n.words, word) > 0; });
  return found == known.end() ? "" : found->role;
}

bool mentions(std::string_view name, Topic topic) {
  // A space stands for the start or the end of a word.
  static const std::map<Topic, std::vector<std::string_view>> vocabulary{
      {Topic::kAnnotation,
       {" anno",     " text ",      " texts ", " texte",       " texto",      " txt ",      " iden ",    " dim ",
        " dims ",    " dimension",  " tag ",   " tags ",       " label",      " note ",     " notes ",   " leader",
        " demo ",    " defpoints ", " legend", " north arrow", " northarrow", " scale bar", " scalebar", " title",
        "beschrift", "bemass",      "bemaß",   "nordpfeil",    " cotation",   " cotas "}},
      {Topic::kDoors, {"door", "tuer", "tür", "puerta", " porte", " porta ", "deur", "drzwi", "двер"}},
      {Topic::kWindows,
       {"window",  " win ",  " wndw ", " wdw ",   "fenster", "glaz",  " glass ", "ventana", "fenetre", "fenêtre",
        "finestr", "janela", " raam ", " ramen ", "venster", "vindu", "fönster", " okna ",  " okno ",  " окн"}},
      {Topic::kWalls,
       {"wall", "wand", "waende", "wände", "muro", " mur ", " murs ", "muur", "ścian", " стен", "fence", " hedge",
        " railing", "handrail", " guard rail "}},
      {Topic::kObstacles, {"column", " cols ", "pillar", "stuetze", "stütze", " natural water ", " waterway "}},
      {Topic::kRooms, {" room ", " rooms "}}};
  std::string words = fmt::format(" {} ", folded(stem_of(name)));
  std::ranges::replace_if(words, [](unsigned char c) { return c < 0x80 && std::isalpha(c) == 0; }, ' ');
  for (const std::string_view no_door : {"indoor", "outdoor"}) {
    if (const size_t at = words.find(no_door); at != std::string::npos) words.erase(at, no_door.size());
  }
  return std::ranges::any_of(vocabulary.at(topic),
                             [&](std::string_view part) { return words.find(part) != std::string::npos; });
}

std::string_view role_by_guess(std::string_view name) {
  if (mentions(name, Topic::kAnnotation)) return "";
  if (mentions(name, Topic::kDoors)) return "doors";
  if (mentions(name, Topic::kWalls) || mentions(name, Topic::kWindows)) return "walls";
  return mentions(name, Topic::kObstacles) ? "obstacles" : "";
}

}  // namespace crowdsim
