#include "render/gl.h"

#include <array>

#include "sim/core/embedded.h"
#include "sim/error.h"

namespace crowdsim::render {
namespace {

std::string shader_text(const std::string& file) { return std::string(embedded_shaders().at(file)); }

void attach(GLuint program, GLenum kind, const std::string& file, const std::string& prelude) {
  const std::string source = "#version 330 core\n" + prelude + "\n#line 1\n" + shader_text(file);
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(kind);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);  // it lives as long as the program
  if (compiled == GL_FALSE) throw MachineError("the OpenGL driver refuses " + file + ": " + log.data());
}

}  // namespace

void load_gl(GLADloadfunc loader) {
  if (gladLoadGL(loader) < GLAD_MAKE_VERSION(3, 3)) throw MachineError("drawing needs OpenGL 3.3");
}

void check_gl(const char* during) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  throw MachineError(std::string("OpenGL failed while ") + during + ": " +
                     (error == GL_OUT_OF_MEMORY ? "out of memory" : "error " + std::to_string(error)));
}

std::string gl_renderer_name() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

Program::Program(const std::string& name, const std::string& defines) : id_(glCreateProgram()) {
  attach(id_, GL_VERTEX_SHADER, name + ".vert", defines + "\n" + shader_text("view.glsl"));
  attach(id_, GL_FRAGMENT_SHADER, name + ".frag", defines);
  glLinkProgram(id_);
  GLint linked = GL_FALSE;
  glGetProgramiv(id_, GL_LINK_STATUS, &linked);
  if (linked != GL_FALSE) return;
  std::array<char, 2048> log{};
  glGetProgramInfoLog(id_, log.size(), nullptr, log.data());
  throw MachineError("the OpenGL driver cannot link the " + name + " shaders: " + log.data());
}

double GpuTimer::ms() const {
  GLuint64 nanoseconds = 0;
  glGetQueryObjectui64v(query_.id(), GL_QUERY_RESULT, &nanoseconds);
  return static_cast<double>(nanoseconds) * 1e-6;
}

}  // namespace crowdsim::render
