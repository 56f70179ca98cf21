; The setup speaks the language of Windows, or else English.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

!macro Text name english chinese
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_SIMPCHINESE} "${chinese}"
!macroend

!insertmacro Text Welcome \
  "Phonedock connects your AI apps to your phones.$\n$\nIt is installed for you alone and needs no administrator. Your AI apps can stay open, and an upgrade keeps your phones." \
  "Phonedock 将你的 AI 应用连接到你的手机。$\n$\n它只为当前用户安装，无需管理员权限。安装时无需关闭 AI 应用，升级会保留已保存的手机。"
!insertmacro Text Copying "Copying files..." "正在复制文件..."
!insertmacro Text Finished \
  "Phonedock is in the Start menu. While it runs, its icon is near the clock." \
  "你可以在开始菜单中找到 Phonedock。运行时，它的图标位于时钟旁边。"
!insertmacro Text Open "Open Phonedock" "打开 Phonedock"
!insertmacro Text TooOld "Phonedock needs Windows 10 or later." "Phonedock 需要 Windows 10 或更高版本。"
!insertmacro Text NotInstalled \
  "Phonedock's files could not be put in place. Restart the computer, then run this setup again." \
  "无法写入 Phonedock 的文件。请重启电脑，然后再次运行安装程序。"
!insertmacro Text RemoveTitle "Uninstall Phonedock" "卸载 Phonedock"
!insertmacro Text RemoveSubtitle \
  "Phonedock will close, and will no longer start when you sign in." \
  "Phonedock 将会关闭，并且不再随登录启动。"
!insertmacro Text ForgetLabel \
  "Also take Phonedock out of my AI apps and forget my phones" \
  "同时从 AI 应用中移除 Phonedock，并忘记我的手机"
!insertmacro Text ForgetHint \
  "This deletes the phones' tokens from this computer. The rest of your AI apps' settings stays as it is.$\n$\nClear the box if you are going to install Phonedock again." \
  "这会从这台电脑上删除手机的令牌。AI 应用的其他设置保持不变。$\n$\n如果你打算重新安装 Phonedock，请取消勾选。"
!insertmacro Text NotForgotten \
  "Not everything could be removed. Uninstall anyway?" \
  "部分内容未能移除。仍要卸载吗？"
