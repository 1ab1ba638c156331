// Owners for OpenGL objects. Each needs the context that made it to be current, also when it is destroyed.
#pragma once
#include <glad/gl.h>

#include <glm/glm.hpp>
#include <string>
#include <vector>

namespace crowdsim::render {

/// Loads OpenGL 3.3 for the current context. Throws MachineError.
void load_gl(GLADloadfunc loader);
/// Throws MachineError if any call since the last check failed.
void check_gl(const char* during);
std::string gl_renderer_name();

template <auto& kMake, auto& kDelete>
class GlObject {
 public:
  GlObject() { kMake(1, &id_); }
  GlObject(const GlObject&) = delete;
  GlObject& operator=(const GlObject&) = delete;
  ~GlObject() { kDelete(1, &id_); }

  [[nodiscard]] GLuint id() const { return id_; }

 private:
  GLuint id_ = 0;
};

using Buffer = GlObject<glGenBuffers, glDeleteBuffers>;
using Framebuffer = GlObject<glGenFramebuffers, glDeleteFramebuffers>;
using Query = GlObject<glGenQueries, glDeleteQueries>;
using Renderbuffer = GlObject<glGenRenderbuffers, glDeleteRenderbuffers>;
using Texture = GlObject<glGenTextures, glDeleteTextures>;
using VertexArray = GlObject<glGenVertexArrays, glDeleteVertexArrays>;

/// Fills `buffer` and makes it attribute 0 of `array`: vectors of integers that advance per vertex or per instance.
template <class T>
void upload(const VertexArray& array, const Buffer& buffer, const std::vector<T>& elements, bool per_instance) {
  glBindVertexArray(array.id());
  glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(elements.size() * sizeof(T)), elements.data(), GL_STATIC_DRAW);
  glEnableVertexAttribArray(0);
  glVertexAttribIPointer(0, sizeof(T) / sizeof(GLint), GL_INT, 0, nullptr);
  glVertexAttribDivisor(0, per_instance ? 1 : 0);
}

/// shaders/NAME.vert and NAME.frag. The first is preceded by shaders/view.glsl.
class Program {
 public:
  explicit Program(const std::string& name, const std::string& defines = "");
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { glDeleteProgram(id_); }

  void use() const { glUseProgram(id_); }
  void set(const char* name, int value) const { glUniform1i(location(name), value); }
  void set(const char* name, float value) const { glUniform1f(location(name), value); }
  void set(const char* name, glm::ivec2 value) const { glUniform2iv(location(name), 1, &value[0]); }
  void set(const char* name, glm::vec2 value) const { glUniform2fv(location(name), 1, &value[0]); }
  void set(const char* name, glm::vec4 value) const { glUniform4fv(location(name), 1, &value[0]); }

 private:
  [[nodiscard]] GLint location(const char* name) const { return glGetUniformLocation(id_, name); }
  GLuint id_;
};

/// Measures the GPU's time for the calls made in `work`.
class GpuTimer {
 public:
  template <class Work>
  void measure(const Work& work) {
    glBeginQuery(GL_TIME_ELAPSED, query_.id());
    work();
    glEndQuery(GL_TIME_ELAPSED);
  }
  /// Waits for the work to be done.
  [[nodiscard]] double ms() const;

 private:
  Query query_;
};

}  // namespace crowdsim::render
