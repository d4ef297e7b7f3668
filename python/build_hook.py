"""Builds the wordloom program into a wheel, when pip installs from the source."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ProgramHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        go = shutil.which("go")
        if not go:
            raise RuntimeError("installing wordloom from its source needs Go; install Go, or a wheel from a release")
        self._folder = tempfile.TemporaryDirectory()
        name = "wordloom.exe" if os.name == "nt" else "wordloom"
        program = os.path.join(self._folder.name, name)
        command = [go, "build", "-trimpath", "-ldflags=-s -w", "-o", program, "./cmd/wordloom"]
        subprocess.run(command, cwd=self.root, env={**os.environ, "CGO_ENABLED": "0"}, check=True)
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
        build_data["shared_scripts"][program] = name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
