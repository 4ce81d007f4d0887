set(sources
    backlog.cpp camera.cpp draft.cpp interpreter.cpp lights.cpp materials.cpp objects.cpp parameters.cpp pbrt.cpp
    settings.cpp shapes.cpp spectra.cpp state.cpp statement.cpp textures.cpp tokenizer.cpp transforms.cpp)
target_sources(glimt_io PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY glimt_io PROPERTIES UNITY_GROUP pbrt)
