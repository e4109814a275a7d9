@echo off
rem Sets up .venv and runs the failing Python example through boundrun. Exits 1, as its tests do.
setlocal
cd /d "%~dp0.."

call scripts\setup.cmd
if errorlevel 1 exit /b 1
set "PATH=%CD%\.venv\Scripts;%PATH%"
cd examples\python
boundrun -- pytest %*
exit /b %errorlevel%
