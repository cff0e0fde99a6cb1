@echo off
rem The command line of the installed app. Electron stands in for Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Warpbench.exe" "%~dp0..\resources\app\bin\warpbench.js" %*
