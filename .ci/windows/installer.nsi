; Installs for one user, so it needs no administrator. installer.py defines VERSION, BUILD, OUTPUT and KILOBYTES.

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
ManifestSupportedOS all
SetCompressor /SOLID lzma
SetCompressorDictSize 64
AllowSkipFiles off

!include MUI2.nsh
!include WinVer.nsh

!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Practilab"
!define PROGRAM "$INSTDIR\Practilab.exe"

Name Practilab
BrandingText "Practilab ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Practilab"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!define MUI_ICON "${BUILD}/practilab.ico"
!define MUI_UNICON "${BUILD}/practilab.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${BUILD}/banner.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(WELCOME)"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WORK_STAYS)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; The installer follows the language of Windows, and falls back on the first.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Russian
LangString WELCOME ${LANG_ENGLISH} "Practilab ${VERSION} is a laboratory for the practicum “Methods of data analysis”.$\r$\n$\r$\nIt will be installed for you alone, in place of any earlier version. Your saved work stays as it is."
LangString WELCOME ${LANG_RUSSIAN} "Practilab ${VERSION} — лаборатория для практикума «Методы анализа данных».$\r$\n$\r$\nПрограмма установится только для вас и заменит прежнюю версию, если она есть. Сохранённые работы останутся на месте."
LangString WORK_STAYS ${LANG_ENGLISH} "Practilab will be removed. Your saved work and settings stay."
LangString WORK_STAYS ${LANG_RUSSIAN} "Practilab будет удалён. Ваши работы и настройки останутся."
LangString RUNNING ${LANG_ENGLISH} "Practilab is open. Save your work, close it, and press Retry."
LangString RUNNING ${LANG_RUSSIAN} "Practilab открыт. Сохраните работу, закройте его и нажмите «Повтор»."
LangString TOO_OLD ${LANG_ENGLISH} "Practilab needs Windows 10 or 11."
LangString TOO_OLD ${LANG_RUSSIAN} "Для Practilab нужна Windows 10 или 11."
LangString FILE_KIND ${LANG_ENGLISH} "Practilab work"
LangString FILE_KIND ${LANG_RUSSIAN} "Работа Practilab"

; A library that is in use cannot be opened for writing.
!macro WaitUntilClosed
    ${DoWhile} ${FileExists} "$INSTDIR\python3.dll"
        ClearErrors
        FileOpen $0 "$INSTDIR\python3.dll" a
        FileClose $0
        ${IfNot} ${Errors}
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(RUNNING)" /SD IDCANCEL IDCANCEL`
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

!macro RefreshIcons
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "$(TOO_OLD)" /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    !insertmacro WaitUntilClosed
    ; Only the earlier version knows its own files. _? makes its uninstaller run in place, so that we can wait for it.
    ${If} ${FileExists} "$INSTDIR\Practilab.exe"
        ExecWait '"$INSTDIR\Uninstall.exe" /S _?=$INSTDIR'
    ${EndIf}
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    File /r "${BUILD}/Practilab/*"

    CreateShortcut "$SMPROGRAMS\Practilab.lnk" "${PROGRAM}"
    CreateShortcut "$DESKTOP\Practilab.lnk" "${PROGRAM}"
    WriteRegStr HKCU "${CLASSES}\.practilab" "" Practilab.Work
    WriteRegStr HKCU "${CLASSES}\Practilab.Work" "" "$(FILE_KIND)"
    WriteRegStr HKCU "${CLASSES}\Practilab.Work\DefaultIcon" "" "${PROGRAM},0"
    WriteRegStr HKCU "${CLASSES}\Practilab.Work\shell\open\command" "" '"${PROGRAM}" "%1"'
    !insertmacro RefreshIcons

    WriteRegStr HKCU "${LISTING}" DisplayName Practilab
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM}"
    WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\Uninstall.exe"'
    WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed
    ; File by file, never a whole folder: someone may have saved work among them.
    !include "${BUILD}/removal.nsh"
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Practilab.lnk"
    Delete "$DESKTOP\Practilab.lnk"
    DeleteRegKey HKCU "${CLASSES}\.practilab"
    DeleteRegKey HKCU "${CLASSES}\Practilab.Work"
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro RefreshIcons
SectionEnd
