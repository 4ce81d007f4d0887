"""Code for a newer instruction set must be out of reach on a CPU that lacks it."""

import re
import subprocess

import pytest

from facts import CONFIG, facts

KERNELS = facts("kernels")
each_isa = pytest.mark.parametrize("isa", [isa for isa in KERNELS if isa != "portable"])


def symbols(isa, *flags):
    """The type and name of all that its objects define."""
    listing = subprocess.check_output(["nm", "--defined-only", *flags, *KERNELS[isa]], text=True)
    found = re.findall(r"^[0-9a-f]+ (\w) (.+)$", listing, re.MULTILINE)
    assert found
    return found


@each_isa
@pytest.mark.skipif(CONFIG != "Release", reason="only a full optimiser inlines the standard library's helpers")
def test_no_shared_function_is_compiled_for_one_instruction_set(isa):
    """The linker keeps any one copy of an inline function. A name with the set's namespace in it has no other copy."""
    functions = [name for kind, name in symbols(isa, "--demangle") if kind in "TWi"]
    helpers = {"__clang_call_terminate"}  # Nothing but two calls.
    assert functions
    assert [name for name in functions if f"glimt::{isa}::" not in name and name not in helpers] == []


@each_isa
def test_no_kernel_code_runs_before_the_instruction_set_is_chosen(isa):
    assert [name for _, name in symbols(isa) if re.match("_GLOBAL__(sub_)?I_|__cxx_global_var_init", name)] == []
