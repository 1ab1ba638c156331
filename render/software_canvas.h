#pragma once
#include <filesystem>
#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>
#include <vector>

namespace crowdsim::render {

/// A picture that is drawn without OpenGL. Coordinates are pixels from the bottom left.
class SoftwareCanvas {
 public:
  using Ring = std::vector<glm::dvec2>;

  SoftwareCanvas(glm::ivec2 size, glm::u8vec3 paper);

  /// What is inside an odd number of rings.
  void fill(const std::vector<Ring>& rings, glm::u8vec4 colour);
  void box(glm::dvec2 low, glm::dvec2 high, glm::u8vec4 colour);
  void outline(const std::vector<Ring>& rings, double width, glm::u8vec4 colour);
  /// ASCII, 14 pixels high. Returns where it ends.
  double write(glm::dvec2 at, std::string text, glm::u8vec4 colour);
  /// As PNG. Throws MachineError.
  void save(const std::filesystem::path& file) const;

 private:
  glm::ivec2 size_;  ///< In samples, of which a pixel has several.
  std::vector<glm::u8vec3> samples_;
};

}  // namespace crowdsim::render
