#pragma once
#include <memory>

#include "render/gl.h"

namespace crowdsim::render {

/// A current OpenGL context and a framebuffer, through EGL and with no display. Throws MachineError.
class Offscreen {
 public:
  explicit Offscreen(glm::ivec2 size);

 private:
  std::shared_ptr<void> context_;
  Renderbuffer colour_;
  Framebuffer framebuffer_;
};

}  // namespace crowdsim::render
