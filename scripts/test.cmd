@echo off
rem Runs the tests, passing any arguments to pytest. The first run sets everything up.
"%~dp0launch.cmd" test %*
