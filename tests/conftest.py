import shutil
import subprocess

import pytest

pytest.register_assert_rewrite("clusters", "emulated", "estimates", "support")

from support import ROOT, SHARED, Glimt  # noqa: E402


@pytest.fixture
def glimt(tmp_path):
    return Glimt(tmp_path)


@pytest.fixture
def cli(glimt, monkeypatch):
    """The same, for tests in which `glimt` is the module. They work in its folder."""
    monkeypatch.chdir(glimt.folder)
    yield glimt
    glimt.keep_seeds()


@pytest.fixture
def shared():
    """Finds outside test data by its path in GLIMT_SHARED_DIR, and skips the test where it is absent."""

    def find(path):
        if not (SHARED / path).exists():
            pytest.skip(f"{SHARED / path} is absent: set GLIMT_SHARED_DIR to the folder of outside test data")
        return SHARED / path

    return find


@pytest.fixture
def failing_denoiser(tmp_path_factory, monkeypatch):
    """Puts one in the place of the real library."""
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    folder = tmp_path_factory.mktemp("denoiser")
    (folder / "lib").mkdir()
    source, library = ROOT / "tests/cli/failing_denoiser.c", folder / "lib/libOpenImageDenoise.so.2"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library], check=True)
    monkeypatch.setenv("GLIMT_DENOISER", str(folder))
