"""Compiled loops work in an install that cannot be written to."""

import runpy
import sys

import pytest

from core.bitext.fast.compiling import compiled


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME is Linux's")
@pytest.mark.parametrize("has_cache_folder", [True, False])
def test_a_read_only_install_compiles(has_cache_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    # A file in a folder's place stops root too, which permissions would not.
    (tmp_path / "__pycache__").touch()
    if not has_cache_folder:
        (tmp_path / "user").touch()
    (tmp_path / "loop.py").write_text("def twice(x):\n    return 2 * x\n")

    twice = runpy.run_path(str(tmp_path / "loop.py"), run_name=__name__)["twice"]
    assert compiled(twice)(21) == 42
    assert any(tmp_path.glob("user/**/*.nbi")) == has_cache_folder
