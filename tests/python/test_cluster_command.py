"""The command's `--scheduler` and `--workers`."""

import os
import shlex
import signal
import subprocess
import sys

import pytest
from distributed import Client, Security

import glimt
from clusters import animated_room, command, finish
from glimt import _cluster
from support import lit_room, wait_until

pytest_plugins = ["clusters"]


def test_the_command_takes_a_schedulers_address(client, cli):
    job = [cli.write("room.json", animated_room()), "--all-cameras", "--frames", 2, "--pass", "depth"]
    cli.run(*job, "-o", "here-{camera}-#.exr")
    cli.write("there-far-0.exr", "kept")
    there = [*job, "--scheduler", client.scheduler.address, "-o", "there-{camera}-#.exr"]
    assert finish(command(*there, "--skip-existing")).count("wrote there-") == 3
    assert cli.bytes_of("there-far-0.exr") == b"kept"
    assert all(
        cli.bytes_of(f"there-{shot}.exr") == cli.bytes_of(f"here-{shot}.exr") for shot in ("far-1", "near-0", "near-1")
    )

    refusal = finish(command("room.json", "--scheduler", client.scheduler.address, "--camera", "nearr"), status=1)
    assert refusal == cli.run("room.json", "--camera", "nearr", status=1).stderr


def test_the_command_starts_a_cluster_of_its_own(cli):
    cli.run(lit_room(), "-o", "here.png")
    assert finish(command("scene.json", "--workers", 2, "--checkpoint", "kept", "-o", "there.png", "--quiet")) == ""
    assert (cli.folder / "kept/1.shard").exists()
    assert cli.bytes_of("there.png") == cli.bytes_of("here.png")
    assert "pip install" in cli.run("scene.json", "--workers", 2, status=1).stderr
    cli.run("scene.json", "--workers", 2, "--shard", "1/2", status=2)


@pytest.mark.parametrize("package", ["distributed", "cryptography"])
def test_a_missing_package_gets_the_line_that_installs_it_in_this_python(monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(glimt.ClusterError) as refusal:
        _cluster.render_for_command(None, "", 1, 1, None, None)
    assert shlex.split(refusal.value.fix)[:5] == ["run:", sys.executable, "-m", "pip", "install"]
    assert package in refusal.value.fix


def test_that_cluster_admits_nobody_without_its_keys():
    with _cluster._local_client(1, 1) as own:
        address = own.scheduler.address
        assert address.startswith("tls://127.0.0.1:")
        assert all(worker.startswith("tls://") for worker in own.nthreads())
        stranger = Security.temporary()
        stranger.tls_ca_file = own.security.tls_ca_file  # It trusts the cluster, but has keys of its own.
        with pytest.raises(OSError, match=r"Timed out|TLS"):
            Client(address, security=stranger, timeout=1, set_as_default=False)
        Client(address, security=own.security, set_as_default=False).close()


def test_a_signal_that_arrives_in_a_finaliser_is_not_lost():
    program = """
import signal, sys, time
from glimt._cluster import _interrupt_on_signals

class Future:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

_interrupt_on_signals()
try:
    Future()
    time.sleep(30)
except KeyboardInterrupt:
    sys.exit(130)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (130, "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_command_and_its_tasks(client, cli, number):
    address = client.scheduler.address
    job = [cli.write("room.json", animated_room()), "--frames", 1000, "--spp", 64, "--scheduler", address]
    with command(*job) as process:
        assert process.stderr.readline().startswith("wrote room.")
        process.send_signal(number)
        assert "Traceback" not in finish(process, status=130)
    wait_until(lambda: not any(client.processing().values()))


def test_ctrl_c_at_a_terminal_ends_its_own_workers_quietly(cli):
    job = [cli.write("room.json", animated_room()), "--frames", 1000, "--spp", 64, "--workers", 2]
    with command(*job, process_group=0) as process:
        assert process.stderr.readline().startswith("wrote room.")
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in finish(process, status=130)
