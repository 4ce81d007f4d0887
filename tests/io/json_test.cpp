#include "loading.h"

namespace glimt {

class SceneFile : public test::Loading {
  protected:
    Scene parse(const std::string& text) { return load("s.json", text); }
    Camera camera(const std::string& keys) { return parse(R"({"camera": {)" + keys + "}}").cameras.at(0); }
    template <class Source>
    Source light(const std::string& keys) {
        return std::get<Source>(parse(R"({"lights": [{)" + keys + "}]}").lights.at(0).source);
    }
};

TEST_F(SceneFile, AnEmptySceneHasTheDefaultsAndNothingElse) {
    const Scene scene = parse("\xef\xbb\xbf// A comment.\r\n{ /* Another. */ }");
    EXPECT_EQ(scene.image.width, 800);
    EXPECT_EQ(scene.image.spp, 64);
    EXPECT_TRUE(scene.objects.empty() && scene.materials.empty() && scene.lights.empty() && scene.cameras.empty());
}

TEST_F(SceneFile, ImageSettingsAreRead) {
    const ImageSettings image =
        parse(R"({"image": {"width": 3, "height": 4.0, "spp": 1e2, "max_depth": 0, "filter": "tent", "seed": 9}})")
            .image;
    EXPECT_TRUE(image.width == 3 && image.height == 4 && image.spp == 100 && image.max_depth == 0 && image.seed == 9);
    EXPECT_TRUE(image.filter.kind == Filter::Kind::Tent && image.filter.radius.x == 1);
}

TEST_F(SceneFile, ObjectsAreScaledThenTurnedThenMoved) {
    const Scene scene = parse(R"({"objects": [
        {"shape": "box", "translate": [10, 5, 0], "rotate": {"axis": [0, 0, 3], "degrees": 90}, "scale": [2, 3, 4]},
        {"shape": "box", "translate": [10, 5, 0], "rotate": [0, 0, 1, 1], "scale": 2},
        {"shape": "box", "matrix": [[0, -2, 0, 10], [2, 0, 0, 5], [0, 0, 2, 0], [0, 0, 0, 1]]}]})");
    for (const Object& object : scene.objects) {
        EXPECT_TRUE(is_near(to_world(object.placement, Point<double>{1, 0, 0}), {10, 7, 0})) << object.name;
    }
    EXPECT_EQ(scene.shapes.size(), 1U);
}

TEST_F(SceneFile, ChildrenFollowTheirParentsDepthFirst) {
    const Scene scene = parse(R"({"objects": [
        {"name": "group", "translate": [10, 5, 0], "rotate": {"axis": [0, 0, 1], "degrees": 90}, "children": [
            {"name": "child", "shape": "sphere", "radius": 2, "translate": [0, 2, 1], "children": [
                {"shape": "quad", "translate": [0, 1, 0]}]}]},
        {"shape": "plane"}]})");
    ASSERT_EQ(names_of(scene.objects), "child|object2|object3");
    EXPECT_TRUE(is_near(scene.objects[0].placement.origin, {8, 5, 1}));
    EXPECT_TRUE(is_near(scene.objects[1].placement.origin, {7, 5, 1}));
    EXPECT_EQ(std::get<ExactSphere>(scene.shapes.at(scene.objects[0].parts.at(0).shape)).radius, 2);
}

TEST_F(SceneFile, OnlyAGroupPassesItsMaterialDown) {
    const Scene scene = parse(R"({"objects": [
        {"material": "a", "children": [{"shape": "box", "material": "b", "children": [{"shape": "box"}]}]},
        {"shape": "box"}], "materials": {"a": {}, "b": {}}})");
    EXPECT_EQ(material_of(scene, 0).name, "b");
    EXPECT_EQ(material_of(scene, 1).name, "a");
    EXPECT_EQ(std::get<DiffuseSurface>(material_of(scene, 2).surface).reflectance.value, grey(0.5f));
}

TEST_F(SceneFile, TheQuadFacesUpZAndTheBoxFacesOut) {
    const Scene scene = parse(R"({"objects": [{"shape": "quad"}, {"shape": "box"}]})");
    const Mesh &quad = mesh_of(scene, 0), &box = mesh_of(scene, 1);
    for (const auto& triangle : quad.triangles) EXPECT_TRUE(is_near(facing(quad, triangle), {0, 0, 4}));
    for (size_t i = 0; i < quad.positions.size(); ++i) {
        EXPECT_TRUE(is_near(quad.positions[i], {2 * quad.uvs.at(i).x - 1, 2 * quad.uvs.at(i).y - 1, 0}));
    }
    Vector<float> sum;
    for (const auto& triangle : box.triangles) {
        EXPECT_EQ(dot(facing(box, triangle), as<Vector>(box.positions[triangle[0]])), 4);
        sum = sum + facing(box, triangle);
    }
    EXPECT_TRUE(is_near(sum, {}));
    EXPECT_EQ(area_of(box), 24);
}

TEST_F(SceneFile, AMeshKeepsItsAttributesAndWarnsOfAZeroNormal) {
    const Scene scene = parse(R"({"objects": [{"shape": "mesh", "positions": [[0, 0, 0], [2, 0, 0], [0, 3, 0]],
        "triangles": [[0, 1, 2]], "normals": [[0, 0, 5], [0, 0, 0], [0, 0, 1]], "uvs": [[0, 0], [1, 0], [0, 0.5]]}]})");
    EXPECT_EQ(area_of(mesh_of(scene)), 3);
    EXPECT_TRUE(is_near(mesh_of(scene).normals.at(0), {0, 0, 1}));
    EXPECT_EQ(mesh_of(scene).uvs.at(2).y, 0.5f);
    expect_warning("s.json:2: warning: a normal is zero");
}

TEST_F(SceneFile, AFileIsLoadedOnceAndItsMaterialsCanBeOverridden) {
    folder.write("m/a.mtl", "newmtl red\nKd 1 0 0\n");
    folder.write("m/a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\no x\nf 1 2 3\no y\nf 3 2 1\n");
    const Scene scene = parse(R"({"materials": {"clay": {}}, "objects": [
        {"name": "own", "file": "m/a.obj"}, {"file": "m/../m/a.obj", "material": "clay"}, {"file": "m/a.obj"}]})");
    ASSERT_EQ(names_of(scene.objects), "own|object2|object3");
    EXPECT_EQ(scene.shapes.size(), 1U);
    EXPECT_EQ(mesh_of(scene).triangles.size(), 2U);
    EXPECT_EQ(material_of(scene, 1).name, "clay");
    EXPECT_EQ(material_of(scene, 2).name, "red");
}

TEST_F(SceneFile, AlphaIsRoughnessSquared) {
    const Scene scene = parse(R"({"materials": {
        "m": {"type": "metal", "color": [1, 0.5, 0], "roughness": 0.5},
        "g": {"type": "glass", "ior": 1.25, "roughness": 0.25},
        "p": {"type": "plastic", "roughness": 0.75, "emission": [1, 2, 30]},
        "d": {"color": 0.3, "transmission": 0.7, "opacity": 0.5}}})");
    EXPECT_EQ(surface_of<ConductorSurface>(scene, 0).alpha.u, 0.25f);
    EXPECT_EQ(surface_of<ConductorSurface>(scene, 0).reflectance.value, (Rgb<float>{1, 0.5f, 0}));
    EXPECT_EQ(surface_of<DielectricSurface>(scene, 1).alpha.v, 0.0625f);
    EXPECT_EQ(surface_of<DielectricSurface>(scene, 1).ior, 1.25f);
    EXPECT_EQ(surface_of<CoatedSurface>(scene, 2).alpha.u, 0.5625f);
    EXPECT_EQ(scene.materials[2].emission.value, (Rgb<float>{1, 2, 30}));
    EXPECT_EQ(surface_of<DiffuseSurface>(scene, 3).transmittance.value, grey(0.7f));
    EXPECT_EQ(scene.materials[3].opacity.value, grey(0.5f));
}

TEST_F(SceneFile, APrincipledMaterialHasGltfsDefaultsAndIsSolidIfFilled) {
    const Scene scene = parse(R"({"materials": {
        "plain": {"type": "principled"},
        "wine": {"type": "principled", "base_color": 0.5, "metallic": 0, "transmission": 1, "tint": [1, 0.5, 0.5]},
        "both": {"type": "mix", "materials": ["paint", "plain"], "amount": 0.25},
        "paint": {"type": "metal", "clearcoat": 1},
        "fog": {"type": "interface", "medium": 2}}})");
    const auto plain = surface_of<PrincipledSurface>(scene, 0), wine = surface_of<PrincipledSurface>(scene, 1);
    EXPECT_TRUE(plain.metallic.value.r == 1 && plain.roughness.value.r == 1 && plain.ior == 1.5f && !plain.is_solid);
    EXPECT_TRUE(wine.base_color.value.r == 0.5f && wine.is_solid && scene.materials[1].filling == 0U);
    const auto param = surface_of<PrincipledSurface>(scene, 2);
    EXPECT_TRUE(param.base_color.value.r == 0.9f && param.roughness.value.r == 0 && param.clearcoat.value.r == 1);
    const auto both = surface_of<MixSurface>(scene, 3);
    EXPECT_TRUE(both.first == 2 && both.second == 0 && both.amount.value.r == 0.25f);
    EXPECT_TRUE(std::holds_alternative<InterfaceSurface>(scene.materials[4].surface) &&
                scene.materials[4].filling == 1U);
}

TEST_F(SceneFile, TexturesShareAnImageAndOnlyColoursAreSrgb) {
    write_white_image("t.pfm");
    const Scene scene = parse(R"({"materials": {"m": {"color": {"texture": "t.pfm", "scale": [2, 3]},
        "opacity": {"texture": "t.pfm"}, "bump": {"texture": "t.pfm", "height": 0.25}}}})");
    const auto texture = [&](const ShaderParam& param) {
        return std::get<ImageTexture>(scene.textures.at(param.texture.value_or(99)));
    };
    const ShaderParam color = surface_of<DiffuseSurface>(scene).reflectance, height = scene.materials[0].height;
    EXPECT_TRUE(color.value == grey(1.0f) && texture(color).srgb && texture(color).mapping.scale.y == 3);
    EXPECT_TRUE(height.value == grey(0.25f) && !texture(height).srgb && !texture(scene.materials[0].opacity).srgb);
    EXPECT_EQ(texture(color).image, texture(height).image);
}

TEST_F(SceneFile, LightsHaveUnitDirectionsAndAnglesAcross) {
    const auto spot = light<SpotLight>(
        R"("type": "spot", "position": [1, 4, 0], "target": [4, 0, 0], "degrees": 80, "softness": 0.25)");
    EXPECT_TRUE(is_near(spot.direction, {0.6, -0.8, 0}));
    EXPECT_TRUE(spot.inner_degrees == 30 && spot.outer_degrees == 40);
    const auto sun = light<SunLight>(R"("type": "sun", "direction": [0, 0, -7], "irradiance": [1, 2, 3])");
    EXPECT_TRUE(is_near(sun.direction, {0, 0, -1}));
    EXPECT_TRUE(sun.degrees == 0 && sun.irradiance.b == 3);
    EXPECT_TRUE(is_near(light<PointLight>(R"("type": "point", "position": [1, 2, 3])").position, {1, 2, 3}));
}

TEST_F(SceneFile, AnEnvironmentIsScaledAndTurned) {
    write_white_image("sky.pfm");
    const auto sky = light<EnvironmentLight>(
        R"("type": "environment", "file": "sky.pfm", "strength": 3, "rotate": {"axis": [0, 1, 0], "degrees": 90})");
    EXPECT_TRUE(sky.map && sky.radiance == grey(3.0f));
    EXPECT_TRUE(is_near(-sky.axes.z, {-1, 0, 0}));  // The map's middle, turned from forward to the left.
}

TEST_F(SceneFile, ACameraHasOpenCvAxesHoweverItIsAimed) {
    const Basis<double> rest = camera("").pose.axes;
    EXPECT_TRUE(is_near(rest.x, {1, 0, 0}) && is_near(rest.y, {0, -1, 0}) && is_near(rest.z, {0, 0, -1}));
    for (const char* aim : {R"("target": [-4, 2, 3])", R"("rotate": {"axis": [0, 1, 0], "degrees": 90})"}) {
        const Frame<double> pose = camera(std::string(R"("position": [1, 2, 3], )") + aim).pose;
        EXPECT_TRUE(is_near(pose.origin, {1, 2, 3})) << aim;
        EXPECT_TRUE(is_near(pose.axes.z, {-1, 0, 0}) && is_near(pose.axes.x, {0, 0, -1})) << aim;
    }
    EXPECT_EQ(warnings, "");
}

TEST_F(SceneFile, LookingStraightDownWarnsAndKeepsForwardAtTheTop) {
    const Basis<double> axes = camera(R"("position": [1e-7, 2, 1e-7], "target": [0, 0, 0])").pose.axes;
    EXPECT_TRUE(is_near(axes.z, {0, -1, 0}, 1e-6) && is_near(axes.y, {0, 0, 1}, 1e-6));
    expect_warning("s.json:1: warning: the camera looks along its up vector");
}

TEST_F(SceneFile, ALensFocusesOnItsTarget) {
    EXPECT_DOUBLE_EQ(camera(R"("target": [3, 0, 4], "lens_radius": 0.1)").focus_distance, 5);
    EXPECT_EQ(camera(R"("target": [3, 0, 4], "focus_distance": 2)").focus_distance, 2);
}

TEST_F(SceneFile, CamerasKeepTheirOrderNamesAndProjections) {
    const Scene scene = parse(R"({"cameras": [{"name": "top", "type": "orthographic", "height": 15}, {"fov": 60}]})");
    ASSERT_EQ(names_of(scene.cameras), "top|camera2");
    EXPECT_EQ(std::get<Orthographic>(scene.cameras[0].projection).height, 15);
    EXPECT_EQ(std::get<Perspective>(scene.cameras[1].projection).fov_degrees, 60);
}

TEST_F(SceneFile, AnErrorHasTheLineOfItsKeyOrValue) {
    expect_refused(
        "s.json",
        {
            {"{\"camera\": {\n\"fov\":\n200\n}}", "s.json:3: error: \"fov\" must be above 0 and below 180, not 200"},
            {"{/*\n*/\"camera\": {\r\n\"fovv\":\n2}}", "s.json:3: error: unknown key \"fovv\" in a perspective camera"},
            {"{\"camera\": {\"up\": [0,\nnull,\n0]}}", "s.json:2: error: an item of \"up\" must be a number, not null"},
            {"{\"image\": {},\n\"image\": {}}",
             "s.json:2: error: the key \"image\" is repeated: it is first on line 1"},
            {"{\"lights\": [{},\n]}", "s.json:2: error: JSON allows no comma before a closing bracket"},
            {"{\n\"image\" {}}", "s.json:2: error: invalid JSON: unexpected '{'; expected ':'"},
            {"{\n\"version\": 1e999}", "s.json:2: error: invalid JSON: number overflow"},
            {"{\n'a': 1}", "s.json:2: error: invalid JSON: invalid literal\n  fix: put keys and text in straight"},
            {"", "s.json:1: error: the file is empty"},
            {"{", "s.json:1: error: invalid JSON: unexpected end of input"},
            {"[]", "s.json:1: error: the scene must be an object, not a list"},
            {"{\"objects\": [{\n\"file\": \"none.obj\"}]}", "s.json:2: error: "},
        });
}

TEST_F(SceneFile, AnErrorInAModelHasTheModelsLine) {
    folder.write("a.obj", "v 0 0 0\nv x 0 0\n");
    expect_refused("s.json", {{R"({"objects": [{"file": "a.obj"}]})", "a.obj:2: error: "}});
}

TEST_F(SceneFile, AnUnknownNameSuggestsTheNearest) {
    expect_refused("s.json",
                   {
                       {R"({"objetcs": []})", R"(did you mean "objects"?)"},
                       {R"({"materials": {"a": {"colour": 1}}})", R"(did you mean "color"?)"},
                       {R"({"materials": {"a": {"type": "glas"}}})", R"(did you mean "glass"?)"},
                       {R"({"objects": [{"shape": "box", "radius": 1}]})", R"(unknown key "radius" in a box)"},
                       {R"({"materials": {"clay": {}, "wood": {}}, "objects": [{"material": "woood"}]})",
                        R"(did you mean "wood"?)"},
                   });
}

TEST_F(SceneFile, ValuesThatWouldMakeAnInvalidSceneAreRefused) {
    expect_refused(
        "s.json",
        {
            {R"({"version": 2, "new": 1})", "reads version 1"},
            {R"({"image": {"width": 40000}})", "above the limit of 32768"},
            {R"({"image": {"spp": 1.5}})", "must be a whole number"},
            {R"({"materials": {"a": {"color": [255, 0, 0]}}})", "must be from 0 to 1, not 255"},
            {R"({"materials": {"a": {"emission": -1}}})", "must be at least 0"},
            {R"({"materials": {"a": {"transmission": 0.6}}})", "add up to more than 1"},
            {R"({"objects": [{"scale": [1, 0, 1]}]})", R"("scale" must not be zero)"},
            {R"({"objects": [{"scale": 1e10, "children": [{"scale": 1e10}]}]})", "beyond the limit"},
            {R"({"objects": [{"translate": [1e39, 0, 0]}]})", "beyond the limit"},
            {R"({"objects": [{"rotate": [0, 0, 0, 0]}]})", R"("rotate" must not be zero)"},
            {R"({"objects": [{"rotate": [0, 90, 0]}]})", "or a quaternion"},
            {R"({"objects": [{"matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [1, 2, 3, 1]]}]})", "last row"},
            {R"({"objects": [{"matrix": [[1, 2, 0, 0], [2, 4, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]}]})", "singular"},
            {R"({"objects": [{"matrix": [], "scale": 1}]})", R"("scale" cannot go with "matrix")"},
            {R"({"objects": [{"shape": "sphere", "radius": 0}]})", "must be above 0"},
            {R"({"objects": [{"shape": "mesh", "positions": [[0, 0, 0]], "triangles": [[0, 0, 1]]}]})", "the index 1"},
            {R"({"objects": [{"shape": "mesh", "positions": [[0, 0, 0]], "uvs": []}]})", "one for each position"},
            {R"({"lights": [{"type": "sun", "direction": [0, 0, 0]}]})", "must not be zero"},
            {R"({"camera": {"target": [0, 0, 0]}})", "same point"},
            {R"({"camera": {"near": 2000}})", "must be less than"},
            {R"({"cameras": [{"name": "a"}, {"name": "a"}]})", R"(two cameras are named "a")"},
            {std::string(100'000, '[').c_str(), "deeper than the limit"},
        });
}

TEST_F(SceneFile, MaterialsThatContradictThemselvesAreRefused) {
    expect_refused("s.json",
                   {
                       {R"({"materials": {"a": {"type": "glass", "color": 0.5}}})", "is only for thin glass"},
                       {R"({"materials": {"a": {"type": "glass", "thin": true, "tint": 0.5}}})", "tint"},
                       {R"({"materials": {"a": {"type": "principled", "thin": true, "tint": 0.5}}})", "tint"},
                       {R"({"materials": {"a": {"type": "principled", "metallic": [1, 0, 0]}}})", "not a list"},
                       {R"({"materials": {"a": {"type": "principled", "anisotropy_map": 1}}})", "must be a texture"},
                       {R"({"materials": {"a": {"type": "mix"}}})", R"(needs "materials")"},
                       {R"({"materials": {"a": {"type": "mix", "materials": ["b", "b"]}}})", R"(unknown material "b")"},
                       {R"({"materials": {"a": {"type": "mix", "materials": ["a", "a"]}}})", "is a part of itself"},
                   });
}

TEST_F(SceneFile, ACameraThatContradictsItselfIsRefused) {
    expect_refused(
        "s.json",
        {
            {R"({"camera": {"target": [0, 0, 1], "yaw": 1}})", R"("yaw" cannot go with "target")"},
            {R"({"camera": {"t": [0, 0, 1], "position": [0, 0, 1]}})", R"("position" cannot go with "t")"},
            {R"({"camera": {"K": [], "fov": 40}})", R"("fov" cannot go with "K")"},
            {R"({"camera": {"distortion": [0, 0, 0, 0]}})", R"(needs "K")"},
            {R"({"camera": {"K": [[9, 0, 0], [0, 9, 0], [4, 3, 1]]}})", "write it as rows"},
            {R"({"camera": {"K": [[9, 0, 4], [0, 9, 3], [0, 0, 1]], "distortion": [0]}})",
             "4, 5, 8, 12 or 14 numbers, not 1"},
            {R"({"camera": {"R": [[2, 0, 0], [0, 1, 0], [0, 0, 1]]}})", "is not a rotation"},
            {R"({"convention": "unity", "camera": {"R": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}})", "determinant -1"},
            {R"({"camera": {"viewport": [0, 0, 0.5, 1]}})", "at least one pixel"},
        });
}

}  // namespace glimt
