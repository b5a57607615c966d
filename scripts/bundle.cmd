@echo off
rem Builds the double-click bundle for Windows in dist, and checks it. See --help.
"%~dp0launch.cmd" bundle %*
