#include <io/pbrt/fixture.h>

#include <thread>

namespace glimt::pbrt_test {

TEST_F(Pbrt, SpacingBracketsAndCommentsAreFree) {
    const Scene scene = read("\xef\xbb\xbf# \"a\r\nWorldBegin#b\r\n\tShape\"sphere\"\" float  radius \"[ # c\n+.25e1]");
    EXPECT_EQ(std::get<ExactSphere>(scene.shapes.at(0)).radius, 2.5);
    EXPECT_EQ(material(R"(MakeNamedMaterial "a#\"b" "string type" "diffuse" NamedMaterial "a#\"b")").name, "a#\"b");
}

TEST_F(Pbrt, ErrorsNameTheLineTheColumnAndTheCause) {
    for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
             {"  Shap", "2:3: error: unknown directive \"Shap\"\n  fix: did you mean \"Shape\"?"},
             {"WorldEnd", "2:1: error: pbrt-v4 has no WorldEnd; this is a pbrt-v3 file"},
             {R"(Material "matte")", "2:1: error: pbrt-v4 has no Material \"matte\""},
             {R"(Camera "perspective")", "2:1: error: Camera is not allowed after WorldBegin"},
             {"Translate 1 2", "2:1: error: Translate takes 3 numbers, but has 2"},
             {"Translate 1 2 3 4", "2:1: error: Translate takes 3 numbers, but has 4"},
             {"Transform [1 0 0 0 1 0 0 0 1]", "2:1: error: Transform takes 16 numbers, but has 9"},
             {"Identity 4", "2:10: error: expected a directive, not \"4\""},
             {R"(ColorSpace "adobe")", "2:1: error: unknown colour space \"adobe\""},
             {R"(MediumInterface "fog")", "2:1: error: unknown medium \"fog\""},
             {"Scale 1 nan 1", "2:9: error: expected a finite number"},
             {"Scale 1 1,5 1", "2:9: error: expected a number, not \"1,5\""},
             {"Transform [1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 0]", "2:1: error: the matrix ends in 0"},
             {"LookAt 0 0 0 0 1 0 0 1 0", "2:1: error: LookAt needs"},
             {"Scale 1 0 1 LightSource \"spot\"", "2:13: error: the current transform cannot be inverted"},
             {"Translate 1e30 0 0 Shape \"sphere\"", "2:20: error: the current transform is above the limit"},
             {"Shape \"sphere\n\"", "2:7: error: the string has no closing quote"},
             {R"(Include "a\z")", "2:9: error: unknown escape"},
             {R"(Shape "sphere" "radius" 1)", "2:16: error: expected a parameter's type and name"},
             {R"(Shape "sphere" "real radius" 1)", "2:16: error: unknown parameter type \"real\""},
             {R"(Shape "sphere" "integer radius" 1)", "2:16: error: \"integer radius\" has the wrong type"},
             {R"(Shape "sphere" "float radius" [1 2])", "2:16: error: \"float radius\" takes one value, not 2"},
             {R"(Shape "sphere" "float radius" [])", "2:16: error: \"float radius\" has no values"},
             {R"(Shape "sphere" "float radius" 0)", "2:16: error: \"float radius\" is 0, but it must be above 0"},
             {R"(Shape "sphere" "integer n" 1.5)", "2:28: error: expected a whole number"},
             {R"(Shape "sphere" "bool b" 1)", "2:25: error: expected true or false"},
             {R"(Shape "plymesh" "string filename" "no.ply")", "2:17: error: cannot read"},
             {R"(Material "diffuse" "rgb reflectance" [1 1])",
              "2:20: error: \"rgb reflectance\" takes numbers in groups of 3"},
             {R"(Material "diffuse" "rgb reflectance" [1 -1 1])", "2:20: error: \"rgb reflectance\" is -1"},
             {R"(Material "diffuse" "texture reflectance" "t")", "2:20: error: unknown spectrum texture \"t\""},
             {R"(NamedMaterial "Woood")", "2:1: error: unknown material \"Woood\""},
             {R"(LightSource "point" "rgb I" [1e15 1 1] "float scale" 1e15)",
              "2:1: error: the value is above the limit"},
             {"ObjectEnd", "2:1: error: ObjectEnd has no ObjectBegin before it"},
             {"AttributeBegin", "2:1: error: AttributeBegin has no AttributeEnd after it"},
             {R"(ObjectBegin "o" AttributeEnd)", "2:17: error: AttributeEnd cannot end the ObjectBegin of"},
             {R"(ObjectBegin "o" ObjectInstance "o")", "2:17: error: ObjectInstance is not allowed inside"},
             {R"(ObjectInstance "o")", "2:1: error: unknown object \"o\""},
         }) {
        EXPECT_THAT(world_refusal(text), HasSubstr(std::string("s.pbrt:") + message));
    }
    EXPECT_THAT(refusal(""), HasSubstr("s.pbrt:1: error: the file is empty"));
    EXPECT_THAT(refusal("#"), HasSubstr("s.pbrt:1:1: error: the file has no WorldBegin"));
}

TEST_F(Pbrt, AttributeEndRestoresTheState) {
    const Scene scene = world(R"(AttributeBegin Translate 1 0 0 ReverseOrientation Material "dielectric"
        AreaLightSource "diffuse" Attribute "shape" "float radius" 3 Shape "sphere" AttributeEnd Shape "sphere")");
    EXPECT_EQ(std::get<ExactSphere>(scene.shapes.at(0)).radius, 3);
    EXPECT_EQ(std::get<ExactSphere>(scene.shapes.at(1)).radius, 1);
    EXPECT_TRUE(scene.objects.at(0).reversed);
    EXPECT_FALSE(scene.objects.at(1).reversed);
    EXPECT_THAT(scene.objects.at(1).placement.origin, is_near(0, 0, 0));
    EXPECT_TRUE(std::holds_alternative<DiffuseSurface>(scene.materials.at(1).surface));
    EXPECT_THAT(scene.materials.at(1).emission.value, is_rgb(0, 0, 0));
}

TEST_F(Pbrt, IncludeKeepsItsStateAndImportDoesNot) {
    folder.write("parts/a.pbrt", R"(Include "parts/b.pbrt")");  // Relative to the main file.
    folder.write("parts/b.pbrt", "Translate 1 0 0");
    const Scene scene = world(R"(Include "parts/a.pbrt" Include "parts/a.pbrt" Import "parts/a.pbrt" Shape "sphere")");
    EXPECT_THAT(scene.objects.at(0).placement.origin, is_near(2, 0, 0));
}

TEST_F(Pbrt, ACycleOfIncludesIsRefusedWhereItCloses) {
    folder.write("a.pbrt", "\n\n Include \"./s.pbrt\"");
    EXPECT_THAT(world_refusal(R"(Include "a.pbrt")"), HasSubstr("a.pbrt:3:2: error: \"./s.pbrt\" includes itself"));
}

TEST_F(Pbrt, AnErrorNamesTheIncludesThatLedToIt) {
    folder.write("a.pbrt", R"(  Import "b.pbrt")");
    folder.write("b.pbrt", "\n Rotate 1");
    folder.write("empty.pbrt", "");
    EXPECT_THAT(world_refusal(R"(Include "empty.pbrt" Include "a.pbrt")"),
                testing::ContainsRegex("b.pbrt:2:2: error: Rotate .*from .*a.pbrt:1:3.*from .*s.pbrt:2:22"));
}

TEST_F(Pbrt, AGzippedFileIsReadAsItsContents) {
    // It holds "Scale 2 2 2".
    folder.write("a.pbrt.gz",
                 std::string("\37\213\10\0\0\0\0\0\2\3\13\116\116\314\111\125\60\2\101\0\331\363\32\243\13\0\0\0", 28));
    EXPECT_THAT(world(R"(Include "a.pbrt.gz" Shape "sphere")").objects.at(0).placement.axes.x, is_near(2, 0, 0));
}

TEST_F(Pbrt, AFileOfVersion3IsRecognisedWhateverFailsFirst) {
    const std::string text = "Sampler \"halton\"\nTransformBegin\nWorldBegin\n  WorldEnd\n";
    EXPECT_THAT(refusal(text), testing::ContainsRegex("s.pbrt:2:1: .*this is a pbrt-v3 file\n.*pbrt --upgrade"));
    EXPECT_THAT(warnings, ElementsAre());
    EXPECT_THAT(world_refusal("# WorldEnd\nOops"), testing::Not(HasSubstr("v3")));
    EXPECT_THAT(refusal(R"(Film "image")"), HasSubstr("pbrt --upgrade"));
}

TEST_F(Pbrt, ANameMayBeUsedAboveItsDefinition) {
    const Scene scene = read(R"(MediumInterface "fog" Camera "perspective" WorldBegin
        AttributeBegin Translate 1 0 0 ObjectInstance "ball" AttributeEnd
        ObjectBegin "ball" NamedMaterial "paint" Translate 0 2 0 Shape "sphere" ObjectEnd
        MakeNamedMaterial "paint" "string type" "diffuse" "texture reflectance" "red"
        Texture "red" "spectrum" "constant" "rgb value" [.5 0 0]
        MakeNamedMedium "fog" "string type" "homogeneous" LightSource "point")");
    ASSERT_EQ(scene.objects.size(), 1);
    EXPECT_THAT(scene.objects[0].placement.origin, is_near(1, 2, 0));
    const Material& param = scene.materials.at(scene.objects[0].parts.at(0).material);
    EXPECT_THAT(std::get<DiffuseSurface>(param.surface).reflectance.value, is_rgb(0.5, 0, 0));
    EXPECT_EQ(scene.media.at(scene.atmosphere.value_or(9)).name, "fog");
    EXPECT_EQ(scene.lights.size(), 1);
    EXPECT_EQ(scene.sources.size(), 1);
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Pbrt, AStatementGoesOnAfterTheIncludeThatItEnds) {
    folder.write("inner.pbrt", R"(Shape "sphere" Shape "disk" "float radius" 4)");
    folder.write("outer.pbrt", R"(Include "inner.pbrt" "float innerradius" 3)");
    const Scene scene = world(R"(Include "outer.pbrt" "float height" 2 Shape "sphere")");
    ASSERT_EQ(scene.shapes.size(), 3);
    EXPECT_THAT(std::get<ExactDisk>(scene.shapes[1]), testing::FieldsAre(4, 3, 2, 360));
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Pbrt, AProjectiveMatrixStillTurnsALight) {
    const Scene scene = world(R"(ConcatTransform [0 0 1 0  1 0 0 0  0 1 0 8.87  0 0 0 1] LightSource "distant")");
    EXPECT_THAT(std::get<SunLight>(scene.lights.at(0).source).direction, is_near(0, 1, 0));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("s.pbrt:1:12: warning: a projective matrix")));
}

TEST_F(Pbrt, ATextureMayUseOneFromFurtherDown) {
    const Material param = material(R"(Texture "a" "spectrum" "scale" "rgb tex" [1 .5 0] "texture scale" "b"
        Texture "b" "float" "scale" "texture tex" "c" "float scale" .5 "float spare" 1
        Texture "c" "float" "constant" "float value" .5
        Material "diffuse" "texture reflectance" "a")");
    EXPECT_THAT(std::get<DiffuseSurface>(param.surface).reflectance.value, is_rgb(0.25, 0.125, 0));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("s.pbrt:2:72: warning: \"float spare\"")));
    EXPECT_THAT(world_refusal(R"(Texture "a" "float" "scale" "texture tex" "a")"),
                HasSubstr("s.pbrt:2:29: error: unknown float texture \"a\""));
}

TEST_F(Pbrt, AScaleOfZeroLaysAMeshFlatAndLeavesOutTheRest) {
    write_ply("m.ply");
    const Scene scene = world(R"(ObjectBegin "o" Shape "sphere" ObjectEnd Translate 0 0 5 Scale 2 1 0
        Shape "trianglemesh" "point3 P" [0 0 1  1 0 2  0 1 3] Shape "plymesh" "string filename" "m.ply"
        Shape "sphere" "float alpha" 1 ObjectInstance "o" Scale 0 1 1 Shape "plymesh" "string filename" "m.ply")");
    ASSERT_EQ(scene.objects.size(), 2);
    for (const Object& object : scene.objects) {
        const Mesh& mesh = std::get<Mesh>(scene.shapes.at(object.parts.at(0).shape));
        EXPECT_THAT(to_world(object.placement, cast<double>(mesh.positions.at(1)) + mesh.offset), is_near(2, 0, 5));
    }
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("s.pbrt:3:9: warning: a scale of 0")));
}

TEST_F(Pbrt, TheLastOfARepeatedParameterAndTheLatestAttributeCount) {
    const Scene scene = world(R"(Shape "sphere" "float radius" 2 "float radius" 3
        Attribute "shape" "float radius" 4 Attribute "shape" "float radius" 5 Shape "sphere")");
    EXPECT_EQ(std::get<ExactSphere>(scene.shapes.at(0)).radius, 3);
    EXPECT_EQ(std::get<ExactSphere>(scene.shapes.at(1)).radius, 5);
}

TEST_F(Pbrt, AMovingThingIsPosedForTheOpeningOfTheShutter) {
    const Scene scene = read(R"(TransformTimes 0 2 Camera "perspective" "float shutteropen" 0.5
        WorldBegin ActiveTransform StartTime Translate 1 0 0
        ActiveTransform EndTime Translate 0 2 0 ActiveTransform All Translate 0 0 3 Shape "sphere")");
    EXPECT_THAT(scene.objects.at(0).placement.origin, is_near(0.75, 0.5, 3));
    EXPECT_EQ(scene.image.shutter, 0.5);
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Pbrt, OptionsAreReadWithOrWithoutATypeAndReportedIfTheyCannotBeMet) {
    const Scene scene = read(R"(Option "integer seed" 5 Option "disable-Pixel_jitter" true Sampler "zsobol"
        Option "rendercoordsys" "world" Option "bool forcediffuse" true PixelFilter "sinc" WorldBegin)");
    EXPECT_EQ(scene.image.seed, 5);
    EXPECT_EQ(margin_of(scene.image.filter), 0);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("\"bool forcediffuse\" of Option is unknown or not supported")));
}

TEST_F(Pbrt, EachKindOfWarningComesOnceAndInFileOrder) {
    write_ply("a.ply", "0 1 2", "stray");
    write_ply("b.ply", "0 1 2", "stray");
    world(R"(Material "measured" Material "measured"
Shape "plymesh" "string filename" "a.ply" Shape "plymesh" "string filename" "b.ply"
Shape "sphere" "float raduis" 2 "float radius" 1 "float radius" 1)");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("s.pbrt:1:12: warning: Material \"measured\" is not supported"),
                                      HasSubstr("a.ply:10: warning: unknown header keyword"),
                                      HasSubstr("s.pbrt:3:16: warning: \"float raduis\" of Shape is unknown"),
                                      HasSubstr("s.pbrt:3:33: warning: \"float radius\" of Shape is given again")));
}

TEST_F(Pbrt, AWarningArrivesOnTheCallingThreadAndMayThrow) {
    write_ply("a.ply", "0 1 2", "stray");
    const auto path = folder.write("s.pbrt", R"(WorldBegin Shape "plymesh" "string filename" "a.ply")");
    const auto strict = [caller = std::this_thread::get_id()](const Message& message) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        throw Error(message);
    };
    EXPECT_THAT(test::error_of([&] { return load_scene(path, strict); }), HasSubstr("error: unknown header keyword"));
}

TEST_F(Pbrt, TheEarliestErrorIsReportedEvenFromAFileLoadedInParallel) {
    write_ply("a.ply", "0 1 7");
    EXPECT_THAT(world_refusal(R"(Shape "plymesh" "string filename" "a.ply" Nonsense)"),
                HasSubstr("a.ply:17: error: face 0 has index 7"));
}

TEST_F(Pbrt, TheBenchmarkScenesLoadWithoutAWarning) {
    GLIMT_NEEDS_SHARED("scenes");
    for (const char* name : {"cornell-box", "veach-mis", "coffee", "classroom", "kitchen"}) {
        const Scene scene = load_scene(test::shared_path("scenes") / name / "scene.pbrt",
                                       [](const Message& message) { ADD_FAILURE() << to_string(message, "warning"); });
        EXPECT_EQ(scene.output_name, name + std::string(".exr"));
        EXPECT_FALSE(scene.objects.empty());
    }
}

TEST_F(Pbrt, AMisspeltNameGetsTheNearestRightOne) {
    for (const auto& [text, nearest] : std::initializer_list<std::pair<const char*, const char*>>{
             {R"(Shape "spere")", "sphere"},
             {R"(Shape "sphere" "flaot radius" 1)", "float"},
             {R"(Shape "curve" "string type" "ribon")", "ribbon"},
             {R"(LightSource "infinte")", "infinite"},
             {R"(MakeNamedMaterial "a" "string type" "conducter")", "conductor"},
             {R"(MakeNamedMaterial "wood" "string type" "diffuse" NamedMaterial "woood")", "wood"},
             {R"(MakeNamedMedium "fog" "string type" "homogeneous" MediumInterface "fogg")", "fog"},
             {R"(ObjectBegin "tree" ObjectEnd ObjectInstance "tre")", "tree"},
             {R"(Texture "dirt" "float" "fbm" Shape "disk" "texture alpha" "dirty")", "dirt"},
             {R"(Material "subsurface" "string name" "skin1")", "Skin1"},
         }) {
        EXPECT_THAT(world_refusal(text), HasSubstr("did you mean \"" + std::string(nearest) + '"')) << text;
    }
    world(R"(Material "conductor" "float roughnes" 0.1 Shape "sphere" "float raduis" 2)");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("did you mean \"roughness\""), HasSubstr("did you mean \"radius\"")));
}

TEST_F(Pbrt, BlocksNestOnlyToTheLimit) {
    std::string text;
    for (int i = 0; i < 1025; ++i) text += "AttributeBegin\n";
    EXPECT_THAT(world_refusal(text), HasSubstr("s.pbrt:1026:1: error: blocks nest deeper than the limit of 1024"));
}

TEST_F(Pbrt, NumbersAtTheEndsOfTheirRangeOverflowNothing) {
    EXPECT_THAT(world_refusal(R"(Scale 1e-30 1 1 Texture "t" "float" "fbm")"), HasSubstr("transform is singular"));
    EXPECT_THAT(world_refusal(R"(Texture "t" "float" "dots" "string mapping" "planar" "vector3 v1" [1e30 0 0])"),
                HasSubstr("but the limit is"));
    // The squares of its steps are below the least double, and that of its bend is not.
    EXPECT_EQ(world(R"(Shape "curve" "integer degree" 2 "point3 P" [0 0 0  1e-162 0 0  0 0 0])").objects.size(), 1);
}

}  // namespace glimt::pbrt_test
