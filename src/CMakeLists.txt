foreach(layer base math geometry image scene io)
    add_subdirectory(glimt/${layer})
endforeach()
