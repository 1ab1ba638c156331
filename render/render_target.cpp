#include "render/render_target.h"

namespace crowdsim::render {

RenderTarget::RenderTarget(int samples) : samples_(std::min(samples, gl_limit(GL_MAX_DEPTH_TEXTURE_SAMPLES))) {}

void RenderTarget::allocate() {
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_.id());
  attach_colour(resolved_colour_, multisampled() ? size_ : glm::ivec2(1));
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  attach_colour(colour_, size_, multisampled() ? samples_ : 0);
  glBindTexture(depth_kind(), depth_.id());
  if (multisampled()) {
    glTexImage2DMultisample(depth_kind(), samples_, GL_DEPTH24_STENCIL8, size_.x, size_.y, GL_TRUE);
  } else {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, size_.x, size_.y, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8,
                 nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  }
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, depth_kind(), depth_.id(), 0);
  check_gl("making room for the picture");
}

void RenderTarget::begin(glm::ivec2 size, glm::vec4 background) {
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &destination_);
  if (size != size_) {
    size_ = size;
    allocate();
  }
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  glViewport(0, 0, size.x, size.y);
  glDepthMask(GL_TRUE);
  glClearColor(background[0], background[1], background[2], 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void RenderTarget::bind_depth(int unit) const { bind_texture(unit, depth_, depth_kind()); }

void RenderTarget::end() const {
  const auto copy_to = [&](GLuint framebuffer) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  };
  // Multisampling resolves only into the same format, which a window's framebuffer need not have.
  if (multisampled() && destination_ == 0) copy_to(resolved_.id());
  copy_to(destination_);
}

}  // namespace crowdsim::render
