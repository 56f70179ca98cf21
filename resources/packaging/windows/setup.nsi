; A per-user setup. scripts/package defines VERSION, FROZEN, ARTWORK, SIZE_KB and OUTPUT.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
ShowInstDetails nevershow
ShowUninstDetails nevershow
SetCompressor /SOLID lzma
SetCompressorDictSize 32

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Phonedock"
!define MAINTAIN "phonedock-maintain.exe"
!define UNINSTALLER "phonedock-uninstall.exe"

Name Phonedock
OutFile "${OUTPUT}"
BrandingText "Phonedock ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\Phonedock"
; An upgrade goes where the AI apps' entries point.
InstallDirRegKey HKCU "${KEY}" InstallLocation
VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName Phonedock
VIAddVersionKey /LANG=0 FileDescription "Phonedock Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"

!define MUI_ICON "${ARTWORK}/phonedock.ico"
!define MUI_UNICON "${ARTWORK}/phonedock.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${ARTWORK}/side.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\phonedock-tray.exe"
!define MUI_FINISHPAGE_RUN_TEXT "$(Open)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
UninstPage custom un.Ask un.ReadAnswer
!insertmacro MUI_UNPAGE_INSTFILES
!include texts.nsh

Var ForgetBox
Var Forget

; Leaves the exit code in $0 and what the program said in $1.
!macro Maintain folder arguments
  nsExec::ExecToStack '"${folder}\${MAINTAIN}" ${arguments}'
  Pop $0
  Pop $1
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "$(TooOld)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  ; Unpacked apart first, so that a full disk leaves the installed version whole.
  RMDir /r "$INSTDIR\incoming"
  SetOutPath "$INSTDIR\incoming"
  SetDetailsPrint textonly
  DetailPrint "$(Copying)"
  SetDetailsPrint none
  File /r "${FROZEN}/*"
  SetOutPath "$INSTDIR"
  !insertmacro Maintain "$INSTDIR\incoming" 'install "$INSTDIR"'
  RMDir /r "$INSTDIR\incoming"
  ${If} $0 != 0
    MessageBox MB_ICONSTOP "$(NotInstalled)$\n$\n$1" /SD IDOK
    Abort
  ${EndIf}
  ; What an AI app's bridge still holds stays until the next upgrade.
  RMDir /r "$INSTDIR\retired"

  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\Phonedock.lnk" "$INSTDIR\phonedock-tray.exe"
  WriteRegStr HKCU "${KEY}" DisplayName Phonedock
  WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${KEY}" DisplayIcon "$INSTDIR\phonedock-tray.exe"
  WriteRegStr HKCU "${KEY}" Publisher Phonedock
  WriteRegStr HKCU "${KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${KEY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${KEY}" EstimatedSize ${SIZE_KB}
  WriteRegDWORD HKCU "${KEY}" NoModify 1
  WriteRegDWORD HKCU "${KEY}" NoRepair 1
SectionEnd

; A silent uninstall has nobody to ask, so it keeps entries and tokens unless it is given /FORGET.
Function un.onInit
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 /FORGET $1
  ${IfNot} ${Errors}
    StrCpy $Forget ${BST_CHECKED}
  ${EndIf}
FunctionEnd

Function un.Ask
  !insertmacro MUI_HEADER_TEXT "$(RemoveTitle)" "$(RemoveSubtitle)"
  nsDialogs::Create 1018
  Pop $0
  ${NSD_CreateCheckbox} 0 4u 100% 12u "$(ForgetLabel)"
  Pop $ForgetBox
  ${NSD_Check} $ForgetBox
  ${NSD_CreateLabel} 11u 20u -11u 48u "$(ForgetHint)"
  Pop $0
  nsDialogs::Show
FunctionEnd

Function un.ReadAnswer
  ${NSD_GetState} $ForgetBox $Forget
FunctionEnd

Section Uninstall
  SetDetailsPrint none
  ${If} $Forget == ${BST_CHECKED}
    !insertmacro Maintain "$INSTDIR" forget
    ${If} $0 != 0
    ${AndIf} ${Cmd} `MessageBox MB_ICONEXCLAMATION|MB_YESNO "$(NotForgotten)$\n$\n$1" /SD IDNO IDNO`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${EndIf}
  !insertmacro Maintain "$INSTDIR" remove

  ; By name, in case the folder holds anything else.
  RMDir /r "$INSTDIR\_internal"
  RMDir /r "$INSTDIR\incoming"
  RMDir /r "$INSTDIR\retired"
  Delete "$INSTDIR\phonedock.exe"
  Delete "$INSTDIR\phonedock-bridge.exe"
  Delete "$INSTDIR\phonedock-tray.exe"
  Delete "$INSTDIR\${MAINTAIN}"
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Phonedock.lnk"
  DeleteRegKey HKCU "${KEY}"
  SetDetailsPrint textonly
SectionEnd
