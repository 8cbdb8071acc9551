#pragma once

#include <epoxy/gl.h>

#include <string_view>

// Owners of GL objects. Each is made and destroyed while its context is current.
namespace warplight::render {

class GlName {
 public:
  enum class Type : std::uint8_t { texture, buffer, vertex_array };

  explicit GlName(Type type);
  ~GlName();
  GlName(const GlName&) = delete;
  GlName& operator=(const GlName&) = delete;

  GLuint get() const { return name_; }

 private:
  Type type_;
  GLuint name_ = 0;
};

/// The program made of the embedded shaders `stem`.vert and `stem`.frag.
class GlProgram {
 public:
  explicit GlProgram(std::string_view stem);
  ~GlProgram() { glDeleteProgram(name_); }
  GlProgram(const GlProgram&) = delete;
  GlProgram& operator=(const GlProgram&) = delete;

  void use() const { glUseProgram(name_); }
  GLint uniform(const char* name) const { return glGetUniformLocation(name_, name); }

 private:
  GLuint name_;
};

/// Binds a texture, and sets both of its filters.
void bind_texture(const GlName& texture, GLint filter);

}  // namespace warplight::render
