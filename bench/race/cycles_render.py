"""How Cycles renders in a race: with no clamp, glossy filter or adaptive sampling."""

import tempfile
import time
from typing import Any

import bpy
import numpy as np
from images import Array


def configure(scene: Any, size: tuple[int, int], depth: int) -> None:
    output, cycles = scene.render, scene.cycles
    output.engine, output.use_persistent_data = "CYCLES", True
    output.resolution_x, output.resolution_y, output.resolution_percentage = *size, 100
    output.image_settings.file_format, output.image_settings.color_depth = "OPEN_EXR", "32"
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = cycles.light_sampling_threshold = 0
    cycles.pixel_filter_type = "BOX"
    for kind in ("max", "diffuse", "glossy", "transmission", "volume"):
        setattr(cycles, f"{kind}_bounces", depth - 1)


def render_image(scene: Any, spp: int, seed: int) -> tuple[Array, float]:
    """With the seconds that it took."""
    scene.cycles.samples, scene.cycles.seed = spp, seed
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/image.exr"
        start = time.perf_counter()
        bpy.ops.render.render(write_still=True)
        seconds = time.perf_counter() - start
        pixels = np.array(bpy.data.images.load(scene.render.filepath).pixels)
    return pixels.reshape(scene.render.resolution_y, scene.render.resolution_x, 4)[::-1, :, :3], seconds
