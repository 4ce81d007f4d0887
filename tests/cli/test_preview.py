import contextlib
import http.client
import io
import json
import re
import shutil
import signal
import socket
from pathlib import Path

import numpy as np
import pytest

from support import film, lamp, orthographic, quad, read_codes, srgb_codes, wait_until

MARKUP = """<img src=x onerror="document.title='run'"><b>left</b>"""


def cards(radiance=0.1, spp=4):
    return {
        "image": film(200, 100, spp=spp),
        "camera": orthographic([0, 0, 2]),
        "materials": {"lamp": lamp(radiance)},
        "objects": [quad([-1, 0, 0], name=MARKUP, material="lamp"), quad([1, 0, -1], name="right", material="lamp")],
    }


class Preview:
    def __init__(self, process):
        self.process = process
        printed = process.stderr.readline()
        self.address, port, self.root = re.search(r"(http://127\.0\.0\.1:(\d+)(/[0-9a-f]{32})/)", printed).groups()
        self.port = int(port)

    def get(self, path, root=None, **headers):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("GET", (self.root if root is None else root) + path, headers=headers)
            response = connection.getresponse()
            return response.status, response.read()

    def wait_for(self, **wanted):
        def status_if_so():
            status = json.loads(self.get("/status")[1])
            return wanted.items() <= status.items() and status

        return wait_until(status_if_so)

    def image(self, query=""):
        return read_codes(io.BytesIO(self.get("/image.png?" + query)[1]))


@pytest.fixture
def start(glimt):
    with contextlib.ExitStack() as stack:

        def started(scene, *flags):
            process = stack.enter_context(glimt.start(scene, "--preview", "--quiet", "-o", "a.png", *flags))
            stack.callback(process.kill)
            return Preview(process)

        yield started


def test_it_shows_the_light_passes_that_are_asked_for(start):
    scene = cards()
    scene["materials"]["lamp"]["group"] = "key"
    preview = start(scene, "--pass", "emission,lights,cryptomatte")
    names = {layer["name"] for layer in preview.wait_for(state="done")["passes"]}
    assert {"depth", "emission", "light_key", "CryptoObject00"} <= names
    assert np.array_equal(preview.image("pass=light_key"), preview.image())
    assert not preview.image("pass=light_other").any()
    assert preview.image("pass=CryptoObject00").any()
    assert preview.get("/image.png?pass=diffuse")[0] == 400


def test_it_shows_what_it_writes_and_picks_what_pick_does(glimt, start):
    preview = start(cards(), "--pass", "depth")
    preview.wait_for(state="done", samples=4, done=1)
    assert np.array_equal(preview.image(), read_codes(glimt.folder / "a.png"))
    assert np.array_equal(preview.image("pass=depth"), read_codes(glimt.folder / "a.depth.png"))
    assert abs(preview.image("exposure=2") - srgb_codes(0.4)).max() < 1
    assert json.loads(preview.get("/pick?x=20.5&y=30.5")[1]) == glimt.ask("pick", "scene.json", 20.5, 30.5)
    assert {path.name for path in glimt.folder.iterdir()} == {"scene.json", "a.png", "a.depth.png"}


def test_it_serves_nothing_else_and_no_other_host(start):
    preview = start(cards())
    preview.wait_for(state="done")
    for path in ("/scene.json", "/a.png", "/../scene.json", "/%2e%2e/scene.json", "/page.js/../scene.json"):
        assert preview.get(path)[0] == 404, path
    for path in ("/pick?x=1", "/pick?x=nan&y=1", "/image.png?pass=../a", "/image.png?exposure=1e9"):
        assert preview.get(path)[0] == 400, path
    for host in ("example.test", f"localhost.example.test:{preview.port}", "127.0.0.1.example.test", ""):
        assert {preview.get(path, Host=host)[0] for path in ("/", "/status", "/image.png")} == {403}, host
    assert preview.get("/", Host=f"localhost:{preview.port}")[0] == 200


def test_it_answers_only_at_the_printed_address(start):
    preview, other = start(cards()), start("scene.json", "-o", "b.png")
    preview.wait_for(state="done")
    for root in ("", other.root, preview.root[:-1], preview.root + "0"):
        for path in ("/", "/page.js", "/status", "/image.png", "/pick?x=1&y=1"):
            status, body = preview.get(path, root)
            assert status == 403, root + path
            assert preview.root.encode() not in body


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="needs Linux's table of sockets")
def test_it_listens_on_loopback_alone(start):
    port = start(cards()).port
    tables = "".join(path.read_text() for path in Path("/proc/net").glob("tcp*"))
    assert re.findall(rf"(\w+):{port:04X} 0+:0000 0A", tables) == ["0100007F"]


def test_a_port_that_is_taken_or_a_missing_scene_is_an_error(glimt):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        assert "cannot listen" in glimt.run(cards(), "--preview", "--port", taken.getsockname()[1], status=1).stderr
    assert "absent.json" in glimt.run("absent.json", "--preview", status=1).stderr


def test_saving_the_scene_or_a_texture_starts_it_again(glimt, start):
    preview = start(cards(spp=1 << 20))
    preview.wait_for(state="rendering", load=1)
    glimt.write("scene.json", '{"objects": [}')
    assert preview.wait_for(state="failed")["messages"][0].startswith("scene.json:1")
    glimt.write("saved.json", cards({"texture": glimt.write("glow.pfm", np.full((1, 1, 3), 0.3))}))
    (glimt.folder / "saved.json").replace(glimt.folder / "scene.json")
    preview.wait_for(state="done", load=2, messages=[])
    assert abs(preview.image() - srgb_codes(0.3)).max() < 1
    glimt.write("glow.pfm", np.zeros((2, 1, 3)))
    assert "the picture is black" in preview.wait_for(state="done", load=3)["messages"][0]


def test_ctrl_c_writes_the_image_so_far(glimt, start):
    preview = start(cards(spp=1 << 20))
    preview.wait_for(state="rendering")
    preview.process.send_signal(signal.SIGINT)
    assert preview.process.wait(60) == 130
    assert abs(read_codes(glimt.folder / "a.png") - srgb_codes(0.1)).max() < 1


@pytest.fixture
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    if not shutil.which("chromedriver"):
        pytest.skip("needs Chromium and its driver")
    options = webdriver.ChromeOptions()
    # Root and containers have no sandbox. The browser is to reach nothing but the preview.
    for flag in (
        "headless",
        "no-sandbox",
        "disable-dev-shm-usage",
        "disable-background-networking",
        "no-proxy-server",
        "window-size=1000,600",
    ):
        options.add_argument("--" + flag)
    with webdriver.Chrome(
        service=webdriver.chrome.service.Service(shutil.which("chromedriver")), options=options
    ) as driver:
        yield driver


def test_the_page_in_a_browser(glimt, start, browser):
    from selenium.webdriver import ActionChains, Keys

    def element(name):
        return browser.find_element("id", name)

    def wait_for_colour(codes):
        def is_shown():
            picture = element("picture")
            return (
                picture.is_displayed()
                and abs(read_codes(io.BytesIO(picture.screenshot_as_png))[50, 50, :3] - codes).max() < 1.5
            )

        wait_until(is_shown)

    preview = start(cards())
    browser.get(preview.address)
    wait_until(lambda: element("state").text.startswith("Done: 4 samples"))
    assert element("progress").get_property("value") == 1
    wait_for_colour(srgb_codes(0.1))

    element("exposure").send_keys(Keys.RIGHT * 4)
    wait_for_colour(srgb_codes(0.2))

    ActionChains(browser).move_to_element_with_offset(element("picture"), -50, 0).click().perform()
    wait_until(lambda: MARKUP in element("pick").text)
    assert not element("pick").find_elements("css selector", "img, b")
    assert browser.title == "scene.json - glimt"

    glimt.write("scene.json", cards(0.25))
    wait_for_colour(srgb_codes(0.5))
    glimt.write("scene.json", {"<b>key</b>": 1})
    wait_until(lambda: "<b>key</b>" in element("messages").text)
    glimt.write("scene.json", cards())

    element("pass").send_keys("normal")
    wait_for_colour([127.5, 127.5, 255])
    preview.process.kill()
    wait_until(lambda: element("state").text == "glimt has stopped.")
