/* Practilab.exe and practilab.com: the Python beside them, running Practilab under our own name and icon.
   A shortcut to pythonw.exe would show as Python in the taskbar and in "Open with". */

#include <Python.h>
#include <shlwapi.h>
#include <windows.h>

int wmain(int count, wchar_t **arguments) {
    static wchar_t python[32768];
    GetModuleFileNameW(NULL, python, ARRAYSIZE(python) - MAX_PATH);
    wcscpy(PathFindFileNameW(python), L"pythonw.exe");

    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    config.isolated = 1; /* The variables of another Python on this computer do not apply. */
    config.parse_argv = 0;
    PyConfig_SetArgv(&config, count, arguments);
    PyConfig_SetString(&config, &config.executable, python); /* Worker processes start from it. */
    PyConfig_SetString(&config, &config.run_command, L"from practilab.app.cli import main; raise SystemExit(main())");
    PyStatus status = Py_InitializeFromConfig(&config);
    if (PyStatus_Exception(status)) {
        Py_ExitStatusException(status);
    }
    return Py_RunMain();
}
