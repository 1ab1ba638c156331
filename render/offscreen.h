#pragma once
#include <memory>

#include "render/gl.h"

namespace crowdsim::render {

/// Makes an OpenGL context and a framebuffer current, through EGL and with no display. Throws MachineError if it
/// cannot.
class Offscreen {
 public:
  explicit Offscreen(glm::ivec2 size);

 private:
  std::shared_ptr<void> context_;
  Renderbuffer colour_;
  Framebuffer framebuffer_;
};

}  // namespace crowdsim::render
