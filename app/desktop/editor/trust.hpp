#pragma once

// Code that this user has written or trusted is remembered by its hash, so that their own sessions
// open without a question.

#include "app/session/document.hpp"

namespace warplight::desktop {

void remember_trusted_code(const session::Document& document);
session::Document with_remembered_trust(session::Document document);

}  // namespace warplight::desktop
