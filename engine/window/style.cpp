#include "engine/window/style.h"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <array>
#include <cmath>

#include "engine/window/imgui_versions.h"

// NOLINTBEGIN(bugprone-macro-parentheses, modernize-avoid-c-arrays)
#define CROWDSIM_EMBED(name, file)                                                                  \
  asm(".pushsection .rodata\n" #name "_begin:\n.incbin \"" file "\"\n" #name "_end:\n.popsection"); \
  extern "C" __attribute__((visibility("hidden"))) const unsigned char name##_begin[], name##_end[];
CROWDSIM_EMBED(crowdsim_font, CROWDSIM_FONT)
CROWDSIM_EMBED(crowdsim_gallery, CROWDSIM_GALLERY)
// NOLINTEND(bugprone-macro-parentheses, modernize-avoid-c-arrays)

namespace crowdsim::engine {
namespace {

void load_font(float pixels) {
  // The ranges cover Latin, Greek, Cyrillic and punctuation.
  static constexpr std::array<ImWchar, 7> kRanges{0x20, 0x24F, 0x370, 0x52F, 0x2010, 0x2044, 0};
  const std::span file(+crowdsim_font_begin, +crowdsim_font_end);
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  ImFontConfig font;
  font.SizePixels = pixels;
  font.FontDataOwnedByAtlas = false;
  font.RasterizerMultiply = 1.2F;
  if (file.empty()) {
    fonts.AddFontDefault(&font);
  } else {
    fonts.AddFontFromMemoryTTF(const_cast<unsigned char*>(file.data()), static_cast<int>(file.size()), pixels, &font,
                               kRanges.data());
  }
}

/// The glyphs have all the framebuffer's pixels, though they are laid out in the window's coordinates.
void set_font(float pixels, float density) {
  ImGuiIO& io = ImGui::GetIO();
  const bool is_first = io.Fonts->Fonts.empty();
#if CROWDSIM_IMGUI_SCALES_FONTS
  if (is_first) load_font(pixels);
  ImGui::GetStyle().FontSizeBase = pixels / density;
#else
  io.Fonts->Clear();
  load_font(pixels);
  io.FontGlobalScale = 1 / density;
  if (is_first) return;  // The back end uploads the first glyphs itself.
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
}

}  // namespace

void apply_style(float scale, float density) {
  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.WindowBorderSize = 0;
  style.WindowPadding = {10, 8};
  style.FramePadding = {7, 3};
  style.ItemSpacing = {6, 5};
  style.ScaleAllSizes(scale / density);
  set_font(std::round(18 * scale), density);
  const auto paint = [&](std::initializer_list<ImGuiCol> parts, ImU32 colour) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  paint({ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_ScrollbarBg}, IM_COL32(21, 24, 31, 255));
  paint({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_TitleBgActive}, IM_COL32(42, 48, 62, 255));
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered}, IM_COL32(58, 70, 92, 255));
  paint({ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab},
        IM_COL32(38, 110, 168, 255));
  paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram}, IM_COL32(86, 180, 233, 255));
  paint({ImGuiCol_TextDisabled}, IM_COL32(150, 157, 172, 255));
  paint({ImGuiCol_ModalWindowDimBg}, IM_COL32(0, 0, 0, 120));
}

std::span<const unsigned char> gallery_pictures() { return {+crowdsim_gallery_begin, +crowdsim_gallery_end}; }

}  // namespace crowdsim::engine
