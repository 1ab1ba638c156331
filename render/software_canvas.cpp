#include "render/software_canvas.h"

#include <stb_easy_font.h>

#include <algorithm>

#include "render/screenshot.h"

namespace crowdsim::render {
namespace {

constexpr int kSamples = 2;  ///< Each way.

/// The first sample whose centre is at or after `at`.
int sample_from(double at, int count) { return static_cast<int>(std::clamp(std::ceil(at - 0.5), 0.0, 1.0 * count)); }

}  // namespace

SoftwareCanvas::SoftwareCanvas(glm::ivec2 size, glm::u8vec3 paper)
    : size_(size * kSamples), samples_(static_cast<size_t>(size_.x) * size_.y, paper) {}

void SoftwareCanvas::fill(const std::vector<Ring>& rings, glm::u8vec4 colour) {
  std::vector<std::pair<int, int>> crossings;  // row, column
  for (const Ring& ring : rings) {
    for (size_t i = 0; i < ring.size(); ++i) {
      const glm::dvec2 a = ring[i] * double{kSamples};
      const glm::dvec2 b = ring[(i + 1) % ring.size()] * double{kSamples};
      for (int row = sample_from(std::min(a.y, b.y), size_.y); row < sample_from(std::max(a.y, b.y), size_.y); ++row)
        crossings.emplace_back(row, sample_from(glm::mix(a.x, b.x, (row + 0.5 - a.y) / (b.y - a.y)), size_.x));
    }
  }
  std::ranges::sort(crossings);
  for (size_t i = 0; i + 1 < crossings.size(); i += 2) {
    for (auto [row, column] = crossings[i]; column < crossings[i + 1].second; ++column) {
      glm::u8vec3& sample = samples_[static_cast<size_t>(row) * size_.x + column];
      sample = (glm::ivec3(sample) * (255 - colour.a) + glm::ivec3(colour) * int{colour.a}) / 255;
    }
  }
}

void SoftwareCanvas::box(glm::dvec2 low, glm::dvec2 high, glm::u8vec4 colour) {
  fill({{low, {high.x, low.y}, high, {low.x, high.y}}}, colour);
}

void SoftwareCanvas::outline(const std::vector<Ring>& rings, double width, glm::u8vec4 colour) {
  for (const Ring& ring : rings) {
    for (size_t i = 0; i < ring.size(); ++i) {
      const glm::dvec2 a = ring[i];
      const glm::dvec2 b = ring[(i + 1) % ring.size()];
      if (a == b) continue;
      const glm::dvec2 on = glm::normalize(b - a) * (width / 2);
      const glm::dvec2 left{-on.y, on.x};
      fill({{a - on + left, a - on - left, b + on - left, b + on + left}}, colour);
    }
  }
}

double SoftwareCanvas::write(glm::dvec2 at, std::string text, glm::u8vec4 colour) {
  constexpr double kScale = 2;
  constexpr double kBaseline = 7;
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  std::vector<glm::vec4> corners(64 * text.size() + 4);
  const size_t quads = stb_easy_font_print(0, 0, text.data(), nullptr, corners.data(),
                                           static_cast<int>(corners.size() * sizeof(glm::vec4)));
  const auto placed = [&](glm::vec4 p) { return at + kScale * glm::dvec2(p.x, kBaseline - p.y); };
  for (size_t i = 0; i < quads; ++i) box(placed(corners[4 * i]), placed(corners[4 * i + 2]), colour);
  return at.x + kScale * stb_easy_font_width(text.data());
}

void SoftwareCanvas::save(const std::filesystem::path& file) const {
  const glm::ivec2 size = size_ / kSamples;
  std::vector<glm::u8vec3> pixels(static_cast<size_t>(size.x) * size.y);
  for (size_t i = 0; i < pixels.size(); ++i) {
    const size_t first = (i / size.x * size_.x + i % size.x) * kSamples;
    glm::ivec3 sum{0};
    for (size_t k = 0; k < size_t{kSamples} * kSamples; ++k)
      sum += glm::ivec3(samples_[first + k / kSamples * size_.x + k % kSamples]);
    pixels[i] = sum / (kSamples * kSamples);
  }
  save_png(file, pixels, size);
}

}  // namespace crowdsim::render
