#pragma once
#include "render/gl.h"

namespace crowdsim::render {

/// Owns the framebuffer that a scene is drawn into. Its depth buffer is a texture, which occlusion culling reads.
class RenderTarget {
 public:
  /// Asks for this many samples per pixel, and takes fewer if the driver has no more.
  explicit RenderTarget(int samples);

  [[nodiscard]] bool multisampled() const { return samples_ > 1; }
  void begin(glm::ivec2 size, glm::vec4 background);
  void bind_depth(int unit) const;
  /// Copies the picture to the framebuffer that was bound before begin(), and binds that again.
  void end() const;

 private:
  void allocate();
  [[nodiscard]] GLenum depth_kind() const { return multisampled() ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D; }

  int samples_;
  glm::ivec2 size_{0};
  GLint destination_ = 0;
  Renderbuffer colour_;
  Texture depth_;
  Framebuffer framebuffer_;
  Renderbuffer resolved_colour_;
  Framebuffer resolved_;
};

}  // namespace crowdsim::render
