@echo off
rem Starts the web page by double-click. The first start, and the first after an upgrade, installs into .venv-web.
setlocal
pushd "%~dp0" || goto failed
set "PYTHON=.venv-web\Scripts\python.exe"

fc /b "pyproject.toml" ".venv-web\installed.toml" >nul 2>nul && goto start

echo Setting up. This takes a few minutes, once.
set "SYSTEM_PYTHON=py -3"
py -3 --version >nul 2>nul || set "SYSTEM_PYTHON=python"
%SYSTEM_PYTHON% -c "import sys; sys.exit(sys.version_info < (3, 11))" || goto no_python
if not exist "%PYTHON%" %SYSTEM_PYTHON% -m venv ".venv-web" || goto failed
"%PYTHON%" -m pip install --editable . || goto failed
copy /y "pyproject.toml" ".venv-web\installed.toml" >nul

:start
"%PYTHON%" -m wechat_article_reader web %* || goto failed
exit /b 0

:no_python
echo Python 3.11 or newer is needed. Install it from https://www.python.org/downloads/ and start this again.

:failed
echo.
echo The web page is not running. The cause is above.
pause
exit /b 1
