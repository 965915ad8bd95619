@echo off
rem Starts the web page by double-click. This only finds Python: run_web.pyw installs and starts.
setlocal
set "PYTHON=py -3"
py -3 -V >nul 2>nul
if errorlevel 1 set "PYTHON=python"
%PYTHON% "%~dp0run_web.pyw" --console %*
if not errorlevel 1 exit /b 0
if errorlevel 9009 chcp 65001 >nul & set "NO_PYTHON=1"
if defined NO_PYTHON echo 请先安装 Python 3.11 或更高版本。Install Python 3.11 or newer first: https://www.python.org/downloads/
pause
exit /b 1
