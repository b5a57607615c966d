@echo off
rem Opens Marginlab, or runs one of its commands. The first run sets everything up.
"%~dp0launch.cmd" run %*
