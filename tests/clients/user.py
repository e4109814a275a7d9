"""A scratch user: a home with boundrun installed in it, a clean environment, and a project whose tests fail."""

import json
import os
import shlex
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

from support import DEADLINE_S

LINES, FAILING_LINE, STATUS = 9000, 6000, 3
ERROR = "AssertionError: expected the total 10.05 but got 10.04"
SUITE = f"""\
for (let n = 1; n <= {LINES}; n++)
  console.log(n === {FAILING_LINE} ? "{ERROR}" : `case ${{n}} of the checkout suite passed`);
process.exitCode = {STATUS};
"""
NOTES = "".join(f"Note {n:03}: an error in rounding is the usual reason why a total failed.\n" for n in range(243))


class User:
    def __init__(self, home, project, tmp):
        self.home, self.project = home, project
        self.installation = home / ".local/share/venvs/boundrun"
        programs = home / ".local/bin"
        programs.mkdir(parents=True)
        self._install_boundrun(programs / "boundrun")
        own_path = os.pathsep.join([str(programs), os.path.dirname(shutil.which("node"))])
        # Codex runs commands in a login shell, and Debian's /etc/profile resets PATH.
        (home / ".profile").write_text(f'export PATH={shlex.quote(own_path)}:"$PATH"\n')
        self.env = {
            "HOME": str(home),
            "TMPDIR": str(tmp),
            "PATH": f"{own_path}:/usr/local/bin:/usr/bin:/bin",
            "SHELL": shutil.which("bash"),
            "LANG": "C.UTF-8",
            "DO_NOT_TRACK": "1",
            "npm_config_offline": "true",
            "npm_config_update_notifier": "false",
        }
        self._make_project()

    def run(self, *argv):
        """Runs a command in the project, as the user would at a prompt. It must succeed."""
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": DEADLINE_S}
        done = subprocess.run(argv, env=self.env, cwd=self.project, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def add_script(self, name, command):
        """Adds a script for `npm run`."""
        path = self.project / "package.json"
        package = json.loads(path.read_text())
        package["scripts"][name] = command
        path.write_text(json.dumps(package))

    def _install_boundrun(self, program):
        """The code under test, behind an interpreter of this user's own that a test may take away."""
        venv.create(self.installation, symlinks=True)
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(self.installation)}))
        (packages / "tested.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n")
        python = shlex.quote(str(self.installation / "bin/python"))
        program.write_text(f'#!/bin/sh\nexec {python} -P -m boundrun "$@"\n')
        program.chmod(0o755)

    def _make_project(self):
        package = {"name": "shop", "version": "1.0.0", "scripts": {"test": "node suite.js"}}
        (self.project / "package.json").write_text(json.dumps(package))
        (self.project / "suite.js").write_text(SUITE)
        (self.project / "notes.txt").write_text(NOTES)
        (self.project / "src").mkdir()
        self.run("git", "init", "--quiet")
