"""The guides' commands run as they are written, but for the size of their pictures."""

import re
import shlex
import subprocess

import pytest

from support import PROGRAM, ROOT, needs_denoiser

PREAMBLE = f"""set -e
glimt() {{
    case $1 in merge | diff) ;; *) set -- "$@" --size "$size" ;; esac
    {shlex.quote(str(PROGRAM))} "$@" --quiet --strict
}}
"""


@pytest.mark.parametrize(
    ("guide", "size", "last_file"),
    [
        pytest.param("product-shot", "24x18", "spin/35.png", marks=needs_denoiser),
        ("data-set", "24x18", "views/side.id.png"),
        pytest.param("long-render", "16x12", "merged.exr", marks=needs_denoiser),
        ("regression-test", "200x200", "heat.png"),
    ],
)
def test_a_guide_runs(glimt, guide, size, last_file):
    text = (ROOT / "docs/guides" / f"{guide}.md").read_text()
    for folder in ("examples", "scenes"):
        (glimt.folder / folder).symlink_to(ROOT / folder)
    for name, content in re.findall(r"Save this as `(.*?)`:\n\n```json\n(.*?)```", text, re.DOTALL):
        glimt.write(name, content)
    script = f"size={size}\n" + PREAMBLE + "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    done = subprocess.run(["bash", "-c", script], cwd=glimt.folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert (glimt.folder / last_file).exists()
