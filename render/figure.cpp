#include "render/figure.h"

#include <glm/gtc/constants.hpp>

namespace crowdsim::render {
namespace {

/// A ring is a horizontal ellipse, one cross-section of a limb.
struct Ring {
  float z;
  float depth;  ///< The depth and the width are its radii along x and y.
  float width;
  float x = 0;
  float y = 0;
};

/// Lofts a surface over rings that are listed from the lowest up. A `side` of -1 mirrors it.
void loft(Figure& figure, Figure::Bone bone, Figure::Material material, int sides, const std::vector<Ring>& rings,
          float side = 1) {
  const auto count = static_cast<int>(rings.size());
  const auto point = [&](int index, int corner) {
    const Ring& ring = rings[glm::clamp(index, 0, count - 1)];
    const float angle = glm::two_pi<float>() * (static_cast<float>(corner) + 0.5F) / static_cast<float>(sides);
    return glm::vec3(ring.x + ring.depth * std::cos(angle), side * ring.y + ring.width * std::sin(angle), ring.z);
  };
  const auto first = static_cast<int>(figure.vertices.size());
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < sides; ++j) {
      const glm::vec3 normal = glm::cross(point(i, j + 1) - point(i, j - 1), point(i + 1, j) - point(i - 1, j));
      figure.vertices.push_back({point(i, j), glm::normalize(normal), {bone, material}});
      const int a = first + i * sides + j;
      const int b = first + i * sides + (j + 1) % sides;
      if (i + 1 == count) continue;
      for (const int index : {a, b, b + sides, a, b + sides, a + sides})
        figure.indices.push_back(static_cast<uint16_t>(index));
    }
  }
}

}  // namespace

Figure::Figure() {
  constexpr float kTip = 0.003F;
  loft(*this, kTrunk, kTrousers, 8, {{0.82F, 0.07F, 0.15F}, {0.97F, 0.11F, 0.17F}});
  loft(*this, kTrunk, kTop, 8,
       {{0.94F, 0.118F, 0.176F},
        {1.12F, 0.105F, 0.155F},
        {1.34F, 0.12F, 0.185F},
        {1.44F, 0.08F, 0.19F},
        {1.49F, 0.03F, 0.04F}});
  loft(*this, kTrunk, kSkin, 7,
       {{1.46F, 0.045F, 0.045F},
        {1.52F, 0.055F, 0.048F, 0.02F},
        {1.57F, 0.092F, 0.075F, 0.022F},
        {1.66F, 0.084F, 0.074F, 0.012F}});
  loft(*this, kTrunk, kHair, 7,
       {{1.56F, 0.065F, 0.07F, -0.025F},
        {1.66F, 0.105F, 0.09F, 0.005F},
        {1.715F, 0.072F, 0.062F, 0.005F},
        {1.735F, kTip, kTip}});
  loft(*this, kTrunk, kLongHair, 5,
       {{1.34F, 0.02F, 0.06F, -0.12F}, {1.5F, 0.06F, 0.105F, -0.06F}, {1.66F, 0.07F, 0.09F, -0.03F}});
  loft(*this, kTrunk, kSkirt, 8, {{0.52F, 0.24F, 0.22F, 0.03F}, {0.96F, 0.116F, 0.174F}});
  loft(*this, kTrunk, kBag, 4,
       {{1.02F, kTip, kTip, -0.15F},
        {1.03F, 0.11F, 0.18F, -0.17F},
        {1.37F, 0.09F, 0.16F, -0.16F},
        {1.41F, kTip, kTip, -0.12F}});
  for (const float side : {1.F, -1.F}) {
    loft(*this, kThigh, kTrousers, 5,
         {{0.43F, 0.02F, 0.02F, 0, 0.09F}, {0.48F, 0.064F, 0.06F, 0, 0.09F}, {0.9F, 0.098F, 0.088F, 0, 0.09F}}, side);
    loft(*this, kShin, kCalf, 5, {{0.06F, 0.042F, 0.04F, 0, 0.09F}, {0.52F, 0.062F, 0.058F, 0, 0.09F}}, side);
    loft(*this, kShin, kShoe, 4,
         {{0, 0.17F, 0.066F, 0.055F, 0.09F}, {0.045F, 0.16F, 0.064F, 0.05F, 0.09F}, {0.11F, 0.03F, 0.03F, 0, 0.09F}},
         side);
    loft(*this, kUpperArm, kTop, 5,
         {{1.12F, 0.046F, 0.042F, 0, 0.225F}, {1.4F, 0.06F, 0.052F, 0, 0.205F}, {1.45F, 0.02F, 0.02F, 0, 0.175F}},
         side);
    loft(*this, kForearm, kSleeve, 5, {{0.88F, 0.032F, 0.028F, 0, 0.225F}, {1.15F, 0.043F, 0.039F, 0, 0.225F}}, side);
    loft(*this, kForearm, kSkin, 4,
         {{0.76F, kTip, kTip, 0, 0.22F}, {0.83F, 0.052F, 0.032F, 0, 0.225F}, {0.9F, 0.03F, 0.026F, 0, 0.225F}}, side);
  }
}

}  // namespace crowdsim::render
