#include "render/offscreen.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>

#include "crowdsim/error.h"

namespace crowdsim::render {
namespace {

/// Lists the EGL devices. The first CUDA device comes first, since only a context on that one can use the simulation's
/// buffers.
std::vector<EGLDeviceEXT> devices() {
  const auto list = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto ask = reinterpret_cast<PFNEGLQUERYDEVICEATTRIBEXTPROC>(eglGetProcAddress("eglQueryDeviceAttribEXT"));
  std::vector<EGLDeviceEXT> all(64);
  EGLint count = 0;
  if (list == nullptr || ask == nullptr || list(static_cast<EGLint>(all.size()), all.data(), &count) == EGL_FALSE) {
    return {};
  }
  all.resize(static_cast<size_t>(count));
  std::ranges::stable_partition(all, [&](EGLDeviceEXT device) {
    EGLAttrib ordinal = -1;
    return ask(device, EGL_CUDA_DEVICE_NV, &ordinal) == EGL_TRUE && ordinal == 0;
  });
  return all;
}

std::shared_ptr<void> context_on(EGLDeviceEXT device) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return nullptr;
  constexpr std::array kVersion{
      EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  std::shared_ptr<void> context(eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kVersion.data()),
                                [display](void* /*context*/) {
                                  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
                                  eglTerminate(display);  // This also destroys the context.
                                });
  if (!context || eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context.get()) == EGL_FALSE) return nullptr;
  return context;
}

std::shared_ptr<void> make_context() {
  for (EGLDeviceEXT device : devices()) {
    if (auto context = context_on(device)) {
      load_gl(eglGetProcAddress);
      return context;
    }
  }
  throw MachineError(
      "no EGL device offers OpenGL 4.3; install the GPU's driver, or Mesa (libegl-mesa0, libgl1-mesa-dri)");
}

}  // namespace

Offscreen::Offscreen(glm::ivec2 size) : context_(make_context()) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  attach_colour(colour_, size);
  check_gl("making the off-screen picture");
}

}  // namespace crowdsim::render
