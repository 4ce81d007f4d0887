"""Writes 100 calibrated views, each with colour, depth and a mask, to the folder views."""

from pathlib import Path

import numpy as np

import glimt

scene = glimt.load(Path(__file__).with_name("table.json"), size=(160, 120))
K = np.array([[180, 0, 79.5], [0, 180, 59.5], [0, 0, 1]])  # As OpenCV has it, for that size.
random = np.random.default_rng(0)
Path("views").mkdir(exist_ok=True)

for view in range(100):
    around, height = random.uniform(0, 2 * np.pi), random.uniform(1, 4)
    scene.set_camera(K=K, position=[4 * np.sin(around), height, 4 * np.cos(around)], target=[0, 0.5, 0])
    scene.set_material("paint", type="plastic", color=random.uniform(0.05, 0.8, 3), roughness=0.3)
    image = scene.render(spp=8, seed=view, passes=["depth", "id"])
    R, t = image.cameras[0]["R"], image.cameras[0]["t"]
    np.savez(f"views/{view:03}.npz", color=image.color, depth=image["depth"], mask=image["id"], K=K, R=R, t=t)
    image.save(f"views/{view:03}.png")
