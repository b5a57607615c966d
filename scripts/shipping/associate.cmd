@echo off
rem Has Marginlab open this user's .mlab files. Run it again after moving the folder.
rem With --remove, it undoes that.
setlocal
set "classes=HKCU\Software\Classes"
set "program=%~dp0Marginlab.exe"
if "%~1"=="--remove" goto remove
if not exist "%program%" goto unpacked

reg add "%classes%\Marginlab.Scene" /ve /d "Marginlab scene" /f >nul
reg add "%classes%\Marginlab.Scene\DefaultIcon" /ve /d "%program%,0" /f >nul
rem Expanded late, since to cmd.exe the path below stands outside the quotation marks.
setlocal EnableDelayedExpansion
reg add "%classes%\Marginlab.Scene\shell\open\command" /ve /d "\"!program!\" \"%%1\"" /f >nul
reg add "%classes%\.mlab" /ve /d "Marginlab.Scene" /f >nul
if not errorlevel 1 echo Marginlab now opens .mlab files.
goto end

:remove
reg delete "%classes%\.mlab" /f >nul 2>nul
reg delete "%classes%\Marginlab.Scene" /f >nul 2>nul
echo Marginlab no longer opens .mlab files.
goto end

:unpacked
echo Marginlab.exe is not beside this file. Extract the whole folder first.

:end
pause
