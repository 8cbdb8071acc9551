#include "render/gl/objects.hpp"

#include "assets/assets.hpp"
#include "compute/core/error.hpp"

namespace warplight::render {

GlName::GlName(Type type) : type_(type) {
  (type == Type::texture  ? glGenTextures
   : type == Type::buffer ? glGenBuffers
                          : glGenVertexArrays)(1, &name_);
}

GlName::~GlName() {
  (type_ == Type::texture  ? glDeleteTextures
   : type_ == Type::buffer ? glDeleteBuffers
                           : glDeleteVertexArrays)(1, &name_);
}

GlProgram::GlProgram(std::string_view stem) : name_(glCreateProgram()) {
  std::array<char, 2048> log{};
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const std::string_view source =
        assets::text_of(std::string(stem) + (stage == GL_VERTEX_SHADER ? ".vert" : ".frag"));
    const char* text = source.data();
    const auto length = static_cast<GLint>(source.size());
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, &length);
    glCompileShader(shader);
    if (log.front() == '\0') glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(name_, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(name_);
  GLint linked = GL_FALSE;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  if (log.front() == '\0') glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
  glDeleteProgram(name_);
  throw Error("the {} shader does not compile; OpenGL 3.3 is needed: {}", stem, log.data());
}

void bind_texture(const GlName& texture, GLint filter) {
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, texture.get());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
}

}  // namespace warplight::render
