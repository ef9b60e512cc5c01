import shutil
import subprocess
import sys

import pytest

from core.storage.workspace import ROOT


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_says_when_python_is_too_old(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 10, 12)")
    old_python = f"PYTHON=env PYTHONPATH={tmp_path} {sys.executable}"
    command = ["make", "--file", ROOT / "Makefile", ".venv/bin/python", old_python]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode != 0 and "needs Python 3.11 or later" in result.stderr
    assert not (tmp_path / ".venv").exists()
