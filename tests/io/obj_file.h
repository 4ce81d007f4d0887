#pragma once

#include "loading.h"

namespace glimt {

class ObjFile : public test::Loading {
  protected:
    /// `text` starts on line 5, after the corners of the unit square.
    Scene on_square(const std::string& text) { return load("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n" + text); }
    /// `text` starts on line 2 of the MTL file.
    Scene painted(const std::string& text) {
        folder.write("a.mtl", "newmtl m\n" + text);
        return on_square("mtllib a.mtl\nusemtl m\nf 1 2 3 4\n");
    }
};

}  // namespace glimt
