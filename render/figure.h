#pragma once
#include <glm/glm.hpp>
#include <vector>

namespace crowdsim::render {

/// Holds the mesh of the highest level of detail: a person 1.72 m tall who stands at the origin and faces along x.
/// shaders/figure.vert poses and colours each instance.
struct Figure {
  enum Bone { kTrunk, kThigh, kShin, kUpperArm, kForearm };
  enum Material { kSkin, kTop, kSleeve, kTrousers, kCalf, kShoe, kHair, kLongHair, kSkirt, kBag };
  struct Vertex {
    glm::vec3 at;
    glm::vec3 normal;
    glm::ivec2 part;  ///< It holds a Bone and a Material.
  };

  Figure();

  std::vector<Vertex> vertices;
  std::vector<uint16_t> indices;
};

}  // namespace crowdsim::render
