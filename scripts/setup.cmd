@echo off
rem Makes .venv and installs boundrun in it, editable, with what the tests need.
setlocal
cd /d "%~dp0.."

if exist .venv\Scripts\pip.exe goto install
if defined PYTHON (
    "%PYTHON%" -m venv .venv
) else (
    py -3 -m venv .venv 2>nul || python -m venv .venv
)
if errorlevel 1 exit /b 1

:install
.venv\Scripts\python.exe -m pip install --quiet --disable-pip-version-check --editable ".[test]"
exit /b %errorlevel%
