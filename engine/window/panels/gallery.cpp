#include <stb_image.h>

#include "engine/window/panels/panels.h"
#include "engine/window/style.h"

namespace crowdsim::engine {
namespace {

/// The scenes are in the order of the pictures that tools/dev/pictures makes.
constexpr std::array<std::pair<const char*, const char*>, 8> kScenes{{{"city", "Streets and stations"},
                                                                      {"station", "Trains, gates, escalators"},
                                                                      {"stadium", "60,000 do a wave"},
                                                                      {"festival", "Stalls, friends, a fire"},
                                                                      {"tower", "Twenty floors empty"},
                                                                      {"hall", "A concert ends"},
                                                                      {"flock", "Flocks and hunters"},
                                                                      {"plaza", "The benchmark"}}};

void load_pictures(const render::Texture& texture) {
  const std::span<const unsigned char> file = gallery_pictures();
  glm::ivec2 size{0};
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(file.data(), static_cast<int>(file.size()), &size[0], &size[1], nullptr, 4),
      stbi_image_free);
  render::define(texture, GL_RGBA8, size, GL_RGBA, nullptr);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels.get());
}

}  // namespace

void gallery_dialog(AppState& app) {
  if (!app.gallery) load_pictures(app.gallery.emplace());
  const unsigned pictures = app.gallery->id();
  const float width = std::min(em(15), ImGui::GetIO().DisplaySize.x / 4.6F);
  for (size_t i = 0; i < kScenes.size(); ++i) {
    const auto [name, about] = kScenes.at(i);
    const auto top = static_cast<float>(i) / kScenes.size();
    if (i % 4 != 0) ImGui::SameLine();
    ImGui::BeginGroup();
    ImGui::PushID(name);
    if (image_button(pictures, {width, width * 9 / 16}, {0, top}, {1, top + 1.F / kScenes.size()})) {
      app.dialog = AppState::Dialog::kNone;
      app.open(name);
    }
    ImGui::PopID();
    ImGui::TextUnformatted(name);
    ImGui::TextDisabled("%s", about);
    ImGui::EndGroup();
  }
}

}  // namespace crowdsim::engine
