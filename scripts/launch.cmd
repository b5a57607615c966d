@echo off
rem Hands its arguments to launch.py, under the first Python that is new enough.
setlocal
set "found="
if defined PYTHON call :try "%PYTHON%"
if not defined found call :try py -3
if not defined found call :try python
if not defined found call :try python3
if not defined found goto none
%found% -I "%~dp0launch.py" %*
exit /b %errorlevel%

:none
echo Marginlab needs Python 3.11 or newer. Install it, or set PYTHON to its path. 1>&2
exit /b 2

:try
call %* -ISc "import sys; sys.exit(sys.hexversion < 0x30B0000)" >nul 2>nul
if "%errorlevel%"=="0" set found=%*
exit /b 0
