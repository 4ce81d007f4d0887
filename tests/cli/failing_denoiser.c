// Stands in for Open Image Denoise. It spoils the first pixel, and then reports that it has run out of memory. With
// DENOISER_DIES set, it is killed as by a system that has.

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static float* output;
static int error;

void* oidnNewDevice(int type) { return &error; }
void oidnReleaseDevice(void* device) {}
void oidnSetDeviceInt(void* device, const char* name, int value) {}
void oidnSetDeviceBool(void* device, const char* name, bool value) {}
void oidnCommitDevice(void* device) {}
void* oidnNewFilter(void* device, const char* type) { return &output; }
void oidnSetFilterBool(void* filter, const char* name, bool value) {}
void oidnSetFilterInt(void* filter, const char* name, int value) {}
void oidnCommitFilter(void* filter) {}
void oidnReleaseFilter(void* filter) {}

void oidnSetSharedFilterImage(void* filter, const char* role, float* pixels, int format, size_t width, size_t height,
                              size_t offset, size_t pixel_stride, size_t row_stride) {
    if (strcmp(role, "output") == 0) output = pixels;
}

void oidnExecuteFilter(void* filter) {
    if (getenv("DENOISER_DIES")) raise(SIGKILL);
    output[0] = -1;
    error = 4;
}

int oidnGetDeviceError(void* device, const char** reason) {
    const int code = error;
    error = 0;
    *reason = "out of memory";
    return code;
}
