@echo off
rem .\run ARGS runs `lore ARGS` from this clone; .\run test runs the tests. It does on Windows what ./run does.
rem There are no blocks in parentheses, as one in a folder's name would end them.
setlocal DisableDelayedExpansion
set "root=%~dp0"

if not exist "%root%.venv\" echo Setting up "%root%.venv". This happens once, and may take a few minutes. 1>&2
set "uv=%root%.uv\bin\uv.exe"
for %%U in (uv.exe) do if not "%%~$PATH:U"=="" set "uv=%%~$PATH:U"
if exist "%uv%" goto sync

rem Without Python, `python` is still there, but only points to the Microsoft Store.
set "python=py -3"
%python% -c "import pip" >nul 2>nul
if errorlevel 1 set "python=python"
%python% -c "import pip" >nul 2>nul
if errorlevel 1 goto no_python
%python% -m pip install --quiet --target "%root%.uv" uv 1>&2
if errorlevel 1 exit /b 1

:sync
setlocal
set "UV_PROJECT_ENVIRONMENT=%root%.venv"
rem An older Python cannot find the package if the clone's path has an accent, as many users' names do.
if not defined UV_PYTHON set "UV_PYTHON=>=3.12.4"
set "groups=--no-default-groups"
if "%~1"=="test" set "groups="
"%uv%" sync --quiet --frozen --inexact --all-extras --compile-bytecode %groups% --project "%root%." 1>&2
if not "%errorlevel%"=="0" exit /b 1
endlocal

if "%~1"=="test" goto test
"%root%.venv\Scripts\lore.exe" %*
exit /b %errorlevel%

:test
pushd "%root%"
set "PYTHONUTF8=1"
rem `shift` cannot take the word "test" off the whole list, so Python does.
".venv\Scripts\python.exe" -c "import sys, pytest; sys.exit(pytest.main(['-n', 'auto', *sys.argv[2:]]))" %*
set "status=%errorlevel%"
popd
exit /b %status%

:no_python
echo This needs uv or Python. Run "winget install astral-sh.uv", and try again in a new window. 1>&2
exit /b 1
