@echo off
rem Sets up .venv and runs the tests that apply to Windows. Arguments go to pytest: scripts\test.cmd -k batch
setlocal
cd /d "%~dp0.."

call scripts\setup.cmd
if errorlevel 1 exit /b 1
set "PATH=%CD%\.venv\Scripts;%PATH%"
python -P -X utf8 -m pytest -n 2 %*
exit /b %errorlevel%
