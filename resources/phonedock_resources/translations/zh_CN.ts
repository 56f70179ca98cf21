<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
  <context>
    <name>Phonedock</name>
    <message>
      <source>Connect this phone</source>
      <translation>连接这台手机</translation>
    </message>
    <message>
      <source>In the app that runs the MCP server, copy the token.</source>
      <translation>在运行 MCP 服务器的应用里复制令牌。</translation>
    </message>
    <message>
      <source>In AutoJs6: hold MCP Server in the side menu, then tap Access token.</source>
      <translation>在 AutoJs6 中：长按侧边栏里的“MCP 服务器”，再点“访问令牌”。</translation>
    </message>
    <message>
      <source>Come back here, paste it and tap Send.</source>
      <translation>回到这里，粘贴后点“发送”。</translation>
    </message>
    <message>
      <source>Token</source>
      <translation>令牌</translation>
    </message>
    <message>
      <source>Touch and hold here, then tap Paste</source>
      <translation>长按此处，再点“粘贴”</translation>
    </message>
    <message>
      <source>Paste</source>
      <translation>粘贴</translation>
    </message>
    <message>
      <source>Send</source>
      <translation>发送</translation>
    </message>
    <message>
      <source>It goes straight to your computer. This link works once.</source>
      <translation>令牌会直接发到你的电脑。此链接只能用一次。</translation>
    </message>
    <message>
      <source>There is no token in that text. Copy the token and paste it here.</source>
      <translation>这段文字里没有令牌。请复制令牌后粘贴到这里。</translation>
    </message>
    <message>
      <source>That was the address. Now copy the token and paste it here.</source>
      <translation>这是地址。现在请复制令牌并粘贴到这里。</translation>
    </message>
    <message>
      <source>That text cannot be used. Copy just the token and paste it here.</source>
      <translation>这段文字无法使用。请只复制令牌并粘贴到这里。</translation>
    </message>
    <message>
      <source>Sent</source>
      <translation>已发送</translation>
    </message>
    <message>
      <source>Finish on your computer. You can close this page.</source>
      <translation>请在电脑上完成剩下的步骤。此页面可以关闭了。</translation>
    </message>
    <message>
      <source>The token ends in</source>
      <translation>令牌的末尾是</translation>
    </message>
    <message>
      <source>This link no longer works</source>
      <translation>此链接已失效</translation>
    </message>
    <message>
      <source>In Phonedock on your computer, choose Send from phone again.</source>
      <translation>请在电脑上的 Phonedock 中重新选择“从手机发送”。</translation>
    </message>
    <message>
      <source>Your computer did not answer. Check that Phonedock still shows the code, and try again.</source>
      <translation>电脑没有响应。请确认 Phonedock 仍在显示二维码，然后重试。</translation>
    </message>
    <message>
      <source>That text has characters that cannot be read.</source>
      <translation>这段文字含有无法识别的字符。</translation>
    </message>
    <message>
      <source>Type it again.</source>
      <translation>请重新输入。</translation>
    </message>
    <message>
      <source>That text is too long.</source>
      <translation>这段文字太长了。</translation>
    </message>
    <message>
      <source>Paste only what the phone copied.</source>
      <translation>请只粘贴从手机复制的内容。</translation>
    </message>
    <message>
      <source>Phonedock's background service stopped.</source>
      <translation>Phonedock 的后台服务已停止。</translation>
    </message>
    <message>
      <source>Try again.</source>
      <translation>请重试。</translation>
    </message>
    <message>
      <source>Phonedock is running from its download, where AI apps would not find it later.</source>
      <translation>Phonedock 正从下载位置运行，AI 应用以后会找不到它。</translation>
    </message>
    <message>
      <source>Drag Phonedock into Applications, open it from there and try again.</source>
      <translation>请把 Phonedock 拖到“应用程序”文件夹，从那里打开后重试。</translation>
    </message>
    <message>
      <source>This is a temporary copy of Phonedock, which AI apps would not find later.</source>
      <translation>这是 Phonedock 的临时副本，AI 应用以后会找不到它。</translation>
    </message>
    <message>
      <source>Install it with “uv tool install” or “pipx install”, then try again.</source>
      <translation>请用“uv tool install”或“pipx install”安装后重试。</translation>
    </message>
    <message>
      <source>{phone} is in no AI app yet.</source>
      <translation>{phone} 还没有添加到任何 AI 应用。</translation>
    </message>
    <message>
      <source>Add it to one.</source>
      <translation>请把它添加到一个应用。</translation>
    </message>
    <message>
      <source>Another copy of Phonedock is changing settings.</source>
      <translation>另一个 Phonedock 正在修改设置。</translation>
    </message>
    <message>
      <source>Try again shortly.</source>
      <translation>请稍后重试。</translation>
    </message>
    <message>
      <source>The entry in {app} did not answer within {seconds} seconds.</source>
      <translation>{app} 中的配置项在 {seconds} 秒内没有响应。</translation>
    </message>
    <message>
      <source>Check that the phone is awake, then try again.</source>
      <translation>请确认手机已唤醒，然后重试。</translation>
    </message>
    <message>
      <source>{app} cannot start Phonedock: {reason}.</source>
      <translation>{app} 无法启动 Phonedock：{reason}。</translation>
    </message>
    <message>
      <source>Repair the entry.</source>
      <translation>请修复此配置项。</translation>
    </message>
    <message>
      <source>The entry in {app} did not work: {reason}</source>
      <translation>{app} 中的配置项无法使用：{reason}</translation>
    </message>
    <message>
      <source>There is no folder {folder}.</source>
      <translation>文件夹 {folder} 不存在。</translation>
    </message>
    <message>
      <source>Check the spelling.</source>
      <translation>请检查拼写。</translation>
    </message>
    <message>
      <source>{app} has no entry for this phone.</source>
      <translation>{app} 中没有这台手机的配置项。</translation>
    </message>
    <message>
      <source>Add the phone to it first.</source>
      <translation>请先把手机添加进去。</translation>
    </message>
    <message>
      <source>The entry “{name}” has changed meanwhile.</source>
      <translation>配置项“{name}”在此期间被改动了。</translation>
    </message>
    <message>
      <source>Look at the app again.</source>
      <translation>请重新查看该应用。</translation>
    </message>
    <message>
      <source>The entry “{name}” also runs “{program}”, which Phonedock would not, so it was left as it is.</source>
      <translation>配置项“{name}”还会运行“{program}”，而 Phonedock 不会，因此没有改动它。</translation>
    </message>
    <message>
      <source>Take that command out of the entry and try again, or add the phone afresh.</source>
      <translation>请从配置项中去掉那条命令后重试，或重新添加手机。</translation>
    </message>
    <message>
      <source>The entry “{name}” does not hold the phone's token.</source>
      <translation>配置项“{name}”里没有手机的令牌。</translation>
    </message>
    <message>
      <source>Copy the token on the phone and paste it.</source>
      <translation>请在手机上复制令牌并粘贴。</translation>
    </message>
    <message>
      <source>The entry “{name}” has options that Phonedock does not understand ({reason}).</source>
      <translation>配置项“{name}”含有 Phonedock 不认识的选项（{reason}）。</translation>
    </message>
    <message>
      <source>Correct the entry, or add the phone afresh.</source>
      <translation>请改正该配置项，或重新添加手机。</translation>
    </message>
    <message>
      <source>The server of “{name}” does not answer as an AutoJs6 phone, so the entry was left as it is.</source>
      <translation>“{name}”的服务器不像是 AutoJs6 手机，因此没有改动该配置项。</translation>
    </message>
    <message>
      <source>If it is your phone, switch its MCP server on and try again.</source>
      <translation>如果那是你的手机，请开启它的 MCP 服务器后重试。</translation>
    </message>
    <message>
      <source>Quit {app} fully, from its tray or menu bar icon too, and open it again.</source>
      <translation>请彻底退出 {app}（包括托盘或菜单栏里的图标），再重新打开。</translation>
    </message>
    <message>
      <source>Close {app} and start it again.</source>
      <translation>请关闭 {app} 再重新启动。</translation>
    </message>
    <message>
      <source>Press Refresh in the MCP settings of {app}, or start it again.</source>
      <translation>请在 {app} 的 MCP 设置里点“刷新”，或重新启动它。</translation>
    </message>
    <message>
      <source>{app} should notice by itself. If it does not, start it again.</source>
      <translation>{app} 应该会自动发现。如果没有，请重新启动它。</translation>
    </message>
    <message>
      <source>The invisible mark (BOM) that {app} cannot read comes off {path}.</source>
      <translation>{app} 无法读取的隐藏标记（BOM）会从 {path} 中去掉。</translation>
    </message>
    <message>
      <source>{path} has “{key}” more than once, and {app} ignores all but the last.</source>
      <translation>{path} 中有不止一个“{key}”，{app} 只认最后一个。</translation>
    </message>
    <message>
      <source>Move the servers that you want into the last one.</source>
      <translation>请把需要的服务器移到最后一个里。</translation>
    </message>
    <message>
      <source>The phone is saved as {name}, with its token in the keyring.</source>
      <translation>手机已保存为 {name}，令牌已存入密钥库。</translation>
    </message>
    <message>
      <source>The phone is saved as {name}, with its token in the keyring, but it could not be checked yet.</source>
      <translation>手机已保存为 {name}，令牌已存入密钥库，但暂时还无法验证。</translation>
    </message>
    <message>
      <source>Test the connection once the phone is on.</source>
      <translation>请在手机开启后测试连接。</translation>
    </message>
    <message>
      <source>The phone's token is still written elsewhere in {path}, perhaps in a comment.</source>
      <translation>手机的令牌仍写在 {path} 的其他位置，可能在注释里。</translation>
    </message>
    <message>
      <source>Open the file and delete it there.</source>
      <translation>请打开该文件，把它删掉。</translation>
    </message>
    <message>
      <source>{app} is running, and may undo this change.</source>
      <translation>{app} 正在运行，可能会撤销这次修改。</translation>
    </message>
    <message>
      <source>Quit it fully now, then check here that the change is still there.</source>
      <translation>请现在彻底退出它，再回到这里确认修改仍然有效。</translation>
    </message>
    <message>
      <source>The entry “{name}” has disappeared from {app}.</source>
      <translation>配置项“{name}”从 {app} 中消失了。</translation>
    </message>
    <message>
      <source>Quit {app} and repair the entry, or remove it if that was you.</source>
      <translation>请退出 {app} 后修复；如果是你自己删的，可以移除它。</translation>
    </message>
    <message>
      <source>The entry “{name}” in {app} points at a copy of Phonedock that is no longer there.</source>
      <translation>{app} 中的配置项“{name}”指向的 Phonedock 已不在原处。</translation>
    </message>
    <message>
      <source>The entry “{name}” in {app} is for a phone that is no longer saved.</source>
      <translation>{app} 中的配置项“{name}”对应的手机已被删除。</translation>
    </message>
    <message>
      <source>Repair it to take the entry out.</source>
      <translation>点“修复”即可移除该配置项。</translation>
    </message>
    <message>
      <source>The settings file of {app} starts with an invisible mark (BOM) that it cannot read.</source>
      <translation>{app} 的设置文件开头有一个它无法读取的隐藏标记（BOM）。</translation>
    </message>
    <message>
      <source>The request is larger than the limit of {limit}.</source>
      <translation>请求超过了 {limit} 的上限。</translation>
    </message>
    <message>
      <source>Send less at a time.</source>
      <translation>请每次少发送一些。</translation>
    </message>
    <message>
      <source>Phonedock closed the connection before the phone replied.</source>
      <translation>手机还没回复，Phonedock 就关闭了连接。</translation>
    </message>
    <message>
      <source>The request may have run, so check the phone before repeating it.</source>
      <translation>请求可能已经执行，重试前请先查看手机。</translation>
    </message>
    <message>
      <source>Something went wrong inside Phonedock.</source>
      <translation>Phonedock 内部出了问题。</translation>
    </message>
    <message>
      <source>The demo could not start Phonedock's bridge.</source>
      <translation>演示无法启动 Phonedock 的桥接程序。</translation>
    </message>
    <message>
      <source>Run: phonedock doctor</source>
      <translation>请运行：phonedock doctor</translation>
    </message>
    <message>
      <source>The call did not go through: {reason}</source>
      <translation>调用没有成功：{reason}</translation>
    </message>
    <message>
      <source>The demo has ended.</source>
      <translation>演示已结束。</translation>
    </message>
    <message>
      <source>The demo phones could not start: {reason}.</source>
      <translation>演示手机无法启动：{reason}。</translation>
    </message>
    <message>
      <source>Check that no firewall blocks connections within this computer.</source>
      <translation>请确认防火墙没有拦截本机内部的连接。</translation>
    </message>
    <message>
      <source>The demo went wrong: {what}.</source>
      <translation>演示出错了：{what}。</translation>
    </message>
    <message>
      <source>Please report this as a fault in Phonedock.</source>
      <translation>请把它作为 Phonedock 的故障上报。</translation>
    </message>
    <message>
      <source>The token has characters that no token has.</source>
      <translation>令牌里有不该出现的字符。</translation>
    </message>
    <message>
      <source>Copy it from the phone again.</source>
      <translation>请从手机重新复制。</translation>
    </message>
    <message>
      <source>Phonedock found {phone}.</source>
      <translation>Phonedock 发现了 {phone}。</translation>
    </message>
    <message>
      <source>Open Phonedock to add it.</source>
      <translation>打开 Phonedock 即可添加。</translation>
    </message>
    <message>
      <source>The MCP server on this phone is switched off.</source>
      <translation>这台手机上的 MCP 服务器没有开启。</translation>
    </message>
    <message>
      <source>Open AutoJs6 on the phone and switch on MCP Server in its side menu.</source>
      <translation>请在手机上打开 AutoJs6，在侧边栏里开启“MCP 服务器”。</translation>
    </message>
    <message>
      <source>No MCP server was found on this phone.</source>
      <translation>在这台手机上没有找到 MCP 服务器。</translation>
    </message>
    <message>
      <source>Install AutoJs6 and its MCP Server plugin, or switch on the server of the app that you use.</source>
      <translation>请安装 AutoJs6 及其 MCP 服务器插件，或开启你所用应用的服务器。</translation>
    </message>
    <message>
      <source>Phonedock could not open its page on the phone.</source>
      <translation>Phonedock 无法在手机上打开页面。</translation>
    </message>
    <message>
      <source>Unlock the phone and try again, or paste the token here instead.</source>
      <translation>请解锁手机后重试，或直接在这里粘贴令牌。</translation>
    </message>
    <message>
      <source>Phonedock no longer has what the phone sent.</source>
      <translation>手机发来的内容已过期。</translation>
    </message>
    <message>
      <source>Send it from the phone again.</source>
      <translation>请从手机重新发送。</translation>
    </message>
    <message>
      <source>This computer is not on a local network that the phone could reach.</source>
      <translation>这台电脑不在手机能访问的局域网中。</translation>
    </message>
    <message>
      <source>Join the phone's Wi-Fi, plug the phone in by USB, or paste the token here.</source>
      <translation>请连上手机所在的 Wi-Fi、用 USB 连接手机，或在这里粘贴令牌。</translation>
    </message>
    <message>
      <source>Phonedock needs the phone's address.</source>
      <translation>Phonedock 需要手机的地址。</translation>
    </message>
    <message>
      <source>Give one such as http://192.168.1.23:9637/mcp, or plug the phone in and choose it.</source>
      <translation>请填写类似 http://192.168.1.23:9637/mcp 的地址，或插上手机后选择它。</translation>
    </message>
    <message>
      <source>A fingerprint protects only an address that begins with https.</source>
      <translation>指纹只能保护以 https 开头的地址。</translation>
    </message>
    <message>
      <source>Use the phone's https address, or leave the fingerprint out.</source>
      <translation>请使用手机的 https 地址，或不填指纹。</translation>
    </message>
    <message>
      <source>That text is from the phone at {other}, not the one at {chosen}.</source>
      <translation>这段文字来自位于 {other} 的手机，而不是位于 {chosen} 的那台。</translation>
    </message>
    <message>
      <source>Choose that phone, or paste the token alone if both are the same.</source>
      <translation>请改选那台手机；如果两者是同一台，请只粘贴令牌。</translation>
    </message>
    <message>
      <source>There is no token in that text.</source>
      <translation>这段文字里没有令牌。</translation>
    </message>
    <message>
      <source>Copy the token on the phone and paste it again.</source>
      <translation>请在手机上复制令牌后重新粘贴。</translation>
    </message>
    <message>
      <source>That device does not accept the token of {phone}, so the old address stays.</source>
      <translation>那台设备不接受 {phone} 的令牌，因此仍使用原来的地址。</translation>
    </message>
    <message>
      <source>If it is your phone, copy its token again and replace it in Phonedock.</source>
      <translation>如果它是你的手机，请重新复制令牌并在 Phonedock 中更换。</translation>
    </message>
    <message>
      <source>Phonedock's background service did not understand the request.</source>
      <translation>Phonedock 的后台服务无法理解此请求。</translation>
    </message>
    <message>
      <source>Quit Phonedock and open it again.</source>
      <translation>请退出 Phonedock 再重新打开。</translation>
    </message>
    <message>
      <source>Phonedock has no saved phone called {name}.</source>
      <translation>Phonedock 中没有名为 {name} 的手机。</translation>
    </message>
    <message>
      <source>Open Phonedock to add it, or see the saved ones with: phonedock list</source>
      <translation>请打开 Phonedock 添加，或用 phonedock list 查看已保存的手机。</translation>
    </message>
    <message>
      <source>A phone's name has 1 to {most} characters.</source>
      <translation>手机名称应为 1 到 {most} 个字符。</translation>
    </message>
    <message>
      <source>Choose another.</source>
      <translation>请换一个。</translation>
    </message>
    <message>
      <source>Another phone is already called {name}.</source>
      <translation>已有另一台手机叫 {name}。</translation>
    </message>
    <message>
      <source>Choose another name.</source>
      <translation>请换一个名称。</translation>
    </message>
    <message>
      <source>{phone} was removed from Phonedock.</source>
      <translation>{phone} 已从 Phonedock 中删除。</translation>
    </message>
    <message>
      <source>Add it there again.</source>
      <translation>请重新添加。</translation>
    </message>
    <message>
      <source>{phone} is paused, so nothing was sent to it.</source>
      <translation>{phone} 已暂停，因此没有向它发送任何内容。</translation>
    </message>
    <message>
      <source>Resume it in Phonedock, or with: phonedock resume</source>
      <translation>请在 Phonedock 中恢复，或运行：phonedock resume</translation>
    </message>
    <message>
      <source>{app} may only look at {phone}, and {tool} can change things, so it was not sent.</source>
      <translation>{app} 对 {phone} 只能查看，而 {tool} 可能做出更改，因此没有发送。</translation>
    </message>
    <message>
      <source>The phone's owner can change this app's access in Phonedock.</source>
      <translation>机主可以在 Phonedock 中更改此应用的权限。</translation>
    </message>
    <message>
      <source>{app} wants to run {tool} on {phone}.</source>
      <translation>{app} 想在 {phone} 上运行 {tool}。</translation>
    </message>
    <message>
      <source>Allow it only if you asked for this.</source>
      <translation>只有这是你要求的操作时才允许。</translation>
    </message>
    <message>
      <source>The owner of {phone} did not allow {tool}, so it was not sent.</source>
      <translation>{phone} 的机主没有允许 {tool}，因此没有发送。</translation>
    </message>
    <message>
      <source>Ask them before trying again.</source>
      <translation>重试前请先询问机主。</translation>
    </message>
    <message>
      <source>{tool} needs the owner's approval on {phone} and did not get it, so it was not sent.</source>
      <translation>在 {phone} 上运行 {tool} 需要机主批准，但没有得到批准，因此没有发送。</translation>
    </message>
    <message>
      <source>Open Phonedock (or run: phonedock answer), try again, and choose Allow.</source>
      <translation>请打开 Phonedock（或运行 phonedock answer），重试并选择“允许”。</translation>
    </message>
    <message>
      <source>That question is no longer open.</source>
      <translation>这个问题已经过期。</translation>
    </message>
    <message>
      <source>Ask the AI app to try again.</source>
      <translation>请让 AI 应用再试一次。</translation>
    </message>
    <message>
      <source>Another device is at {url} now, so nothing was sent to it.</source>
      <translation>{url} 现在是另一台设备，因此没有向它发送任何内容。</translation>
    </message>
    <message>
      <source>Wake the phone and check that it is on this network.</source>
      <translation>请唤醒手机，并确认它在这个网络中。</translation>
    </message>
    <message>
      <source>Windows Credential Manager, where Phonedock keeps tokens, is not available.</source>
      <translation>Phonedock 用来保存令牌的 Windows 凭据管理器不可用。</translation>
    </message>
    <message>
      <source>Sign out of Windows and in again.</source>
      <translation>请注销 Windows 后重新登录。</translation>
    </message>
    <message>
      <source>No keyring is running, so Phonedock has no safe place for tokens.</source>
      <translation>没有正在运行的密钥库，Phonedock 无法安全地保存令牌。</translation>
    </message>
    <message>
      <source>Install GNOME Keyring or KWallet, then sign out and in again.</source>
      <translation>请安装 GNOME Keyring 或 KWallet，然后注销并重新登录。</translation>
    </message>
    <message>
      <source>The keyring that holds the phones' tokens is locked.</source>
      <translation>保存手机令牌的密钥库已锁定。</translation>
    </message>
    <message>
      <source>Unlock it with your computer's password, then try again.</source>
      <translation>请用电脑的密码解锁，然后重试。</translation>
    </message>
    <message>
      <source>The server at {where} does not answer as {kind}.</source>
      <translation>位于 {where} 的服务器不像是 {kind}。</translation>
    </message>
    <message>
      <source>Check the address, or let Phonedock detect the kind.</source>
      <translation>请检查地址，或让 Phonedock 自动识别类型。</translation>
    </message>
    <message>
      <source>A web page answers at {where}, not an MCP server.</source>
      <translation>{where} 是一个网页，不是 MCP 服务器。</translation>
    </message>
    <message>
      <source>Check the address and its path, which is usually /mcp.</source>
      <translation>请检查地址及其路径，路径通常是 /mcp。</translation>
    </message>
    <message>
      <source>{phone} does not accept the token.</source>
      <translation>{phone} 不接受此令牌。</translation>
    </message>
    <message>
      <source>Copy the whole token on that phone, and try again.</source>
      <translation>请在那台手机上复制完整的令牌，然后重试。</translation>
    </message>
    <message>
      <source>The device at {where} is there, but no MCP server answers on the network.</source>
      <translation>位于 {where} 的设备在线，但没有 MCP 服务器在网络上响应。</translation>
    </message>
    <message>
      <source>Switch the server on, and allow local network connections in its settings.</source>
      <translation>请开启服务器，并在其设置中允许局域网连接。</translation>
    </message>
    <message>
      <source>The phone took too long to answer.</source>
      <translation>手机太久没有响应。</translation>
    </message>
    <message>
      <source>{phone} may have moved to {url}, but Phonedock cannot be sure, so nothing was sent there.</source>
      <translation>{phone} 的地址可能变成了 {url}，但 Phonedock 无法确定，因此没有向那里发送任何内容。</translation>
    </message>
    <message>
      <source>If your phone shows that address, confirm it in Phonedock or run: phonedock confirm {id}</source>
      <translation>如果手机上显示的是这个地址，请在 Phonedock 中确认，或运行：phonedock confirm {id}</translation>
    </message>
    <message>
      <source>{phone} stopped answering in the middle of the request.</source>
      <translation>{phone} 在处理请求的过程中失去了响应。</translation>
    </message>
    <message>
      <source>It may have run, so check the phone before repeating it.</source>
      <translation>请求可能已经执行，重试前请先查看手机。</translation>
    </message>
    <message>
      <source>{phone} is there, but its MCP server is switched off.</source>
      <translation>{phone} 在线，但它的 MCP 服务器没有开启。</translation>
    </message>
    <message>
      <source>Open the app on the phone and switch the server on.</source>
      <translation>请在手机上打开应用并开启服务器。</translation>
    </message>
    <message>
      <source>{phone} is not answering.</source>
      <translation>{phone} 没有响应。</translation>
    </message>
    <message>
      <source>Wake the phone, and check that it is plugged in or on the same Wi-Fi as this computer.</source>
      <translation>请唤醒手机，并确认它已插上数据线，或与这台电脑连着同一个 Wi-Fi。</translation>
    </message>
    <message>
      <source>{phone} does not accept connections at this address.</source>
      <translation>{phone} 不接受通过此地址的连接。</translation>
    </message>
    <message>
      <source>Allow local network connections on the phone, and use an address that it shows.</source>
      <translation>请在手机上允许局域网连接，并使用它显示的地址。</translation>
    </message>
    <message>
      <source>Copy the token on the phone again, and replace it in Phonedock.</source>
      <translation>请在手机上重新复制令牌，并在 Phonedock 中更换。</translation>
    </message>
    <message>
      <source>{phone} needs a token, and Phonedock has none for it.</source>
      <translation>{phone} 需要令牌，而 Phonedock 还没有。</translation>
    </message>
    <message>
      <source>Copy the token on the phone and give it to Phonedock.</source>
      <translation>请在手机上复制令牌，交给 Phonedock。</translation>
    </message>
    <message>
      <source>Phonedock's background service did not start.</source>
      <translation>Phonedock 的后台服务没有启动。</translation>
    </message>
    <message>
      <source>Restart the computer, and install Phonedock again if that does not help.</source>
      <translation>请重启电脑；如果仍不行，请重新安装 Phonedock。</translation>
    </message>
    <message>
      <source>{app} can now use {phone}.</source>
      <translation>{app} 现在可以使用 {phone} 了。</translation>
    </message>
    <message>
      <source>{app} wants to use {phone}.</source>
      <translation>{app} 想使用 {phone}。</translation>
    </message>
    <message>
      <source>Tap Allow on the phone.</source>
      <translation>请在手机上点“允许”。</translation>
    </message>
    <message>
      <source>{phone} has as many paired apps as it can hold.</source>
      <translation>{phone} 已配对的应用达到了上限。</translation>
    </message>
    <message>
      <source>Remove one in the MCP Server settings on the phone, then try again.</source>
      <translation>请在手机的 MCP 服务器设置中移除一个，然后重试。</translation>
    </message>
    <message>
      <source>The request to allow {app} timed out on {phone}.</source>
      <translation>{phone} 上允许 {app} 的请求已超时。</translation>
    </message>
    <message>
      <source>Try again in {seconds} seconds, and tap Allow on the phone.</source>
      <translation>请在 {seconds} 秒后重试，并在手机上点“允许”。</translation>
    </message>
    <message>
      <source>{app} was denied on {phone}.</source>
      <translation>{app} 在 {phone} 上被拒绝了。</translation>
    </message>
    <message>
      <source>If that was a mistake, try again in {seconds} seconds and tap Allow.</source>
      <translation>如果是误点，请在 {seconds} 秒后重试并点“允许”。</translation>
    </message>
    <message>
      <source>Nobody tapped Allow for {app} on {phone} in time, so the request did not run.</source>
      <translation>没有人及时在 {phone} 上允许 {app}，因此请求没有执行。</translation>
    </message>
    <message>
      <source>Unlock the phone, tap Allow in its notification or in the MCP Server settings, and try again.</source>
      <translation>请解锁手机，在通知或 MCP 服务器设置中点“允许”，然后重试。</translation>
    </message>
    <message>
      <source>The server at {url} does not answer as ServerKit.</source>
      <translation>位于 {url} 的服务器不像是 ServerKit。</translation>
    </message>
    <message>
      <source>Use the address that the ServerKit app shows.</source>
      <translation>请使用 ServerKit 应用显示的地址。</translation>
    </message>
    <message>
      <source>This app's phone is saved in Phonedock.</source>
      <translation>此应用的手机已保存在 Phonedock 中。</translation>
    </message>
    <message>
      <source>Call list_servers to use it.</source>
      <translation>调用 list_servers 即可使用。</translation>
    </message>
    <message>
      <source>This app is not connected to a ServerKit phone, so nothing was sent.</source>
      <translation>此应用没有连接 ServerKit 手机，因此没有发送任何内容。</translation>
    </message>
    <message>
      <source>Call discover_servers, then connect.</source>
      <translation>请先调用 discover_servers，再调用 connect。</translation>
    </message>
    <message>
      <source>The command's request was withdrawn, since stopping it outright could stop another AI app's.</source>
      <translation>已撤回该命令的请求，因为直接终止可能会终止另一个 AI 应用的命令。</translation>
    </message>
    <message>
      <source>If it is still running on the server, call cancel_command again when the other has finished.</source>
      <translation>如果它仍在服务器上运行，请等另一个命令结束后再次调用 cancel_command。</translation>
    </message>
    <message>
      <source>The request was cancelled.</source>
      <translation>请求已取消。</translation>
    </message>
    <message>
      <source>{path} has become a link to somewhere else.</source>
      <translation>{path} 已变成指向别处的链接。</translation>
    </message>
    <message>
      <source>{path} could not be read to its end.</source>
      <translation>{path} 无法完整读取。</translation>
    </message>
    <message>
      <source>Another download is writing {path}.</source>
      <translation>另一个下载正在写入 {path}。</translation>
    </message>
    <message>
      <source>Wait for it to finish.</source>
      <translation>请等它完成。</translation>
    </message>
    <message>
      <source>{path} exists already, and was left as it is.</source>
      <translation>{path} 已经存在，未做改动。</translation>
    </message>
    <message>
      <source>Choose another name, or pass overwrite: true.</source>
      <translation>请换一个名称，或传入 overwrite: true。</translation>
    </message>
    <message>
      <source>Phonedock cannot use {path}: {reason}.</source>
      <translation>Phonedock 无法使用 {path}：{reason}。</translation>
    </message>
    <message>
      <source>Check the path, its permissions and the free space.</source>
      <translation>请检查路径、权限和剩余空间。</translation>
    </message>
    <message>
      <source>{path} is not a plain file.</source>
      <translation>{path} 不是普通文件。</translation>
    </message>
    <message>
      <source>Give a file's path, with its name.</source>
      <translation>请提供包含文件名的路径。</translation>
    </message>
    <message>
      <source>The request timed out after {seconds} s and was cancelled.</source>
      <translation>请求在 {seconds} 秒后超时，已被取消。</translation>
    </message>
    <message>
      <source>It may have run, so check the server before repeating it.</source>
      <translation>请求可能已经执行，重试前请先查看服务器。</translation>
    </message>
    <message>
      <source>The phone has ended the session.</source>
      <translation>手机已结束会话。</translation>
    </message>
    <message>
      <source>That is not a usable path on this computer.</source>
      <translation>这不是这台电脑上可用的路径。</translation>
    </message>
    <message>
      <source>Give a file's full path, with its name.</source>
      <translation>请提供包含文件名的完整路径。</translation>
    </message>
    <message>
      <source>{path} is in Phonedock's own folder, which no transfer may use.</source>
      <translation>{path} 位于 Phonedock 自己的文件夹中，不能用于传输。</translation>
    </message>
    <message>
      <source>Choose another file.</source>
      <translation>请选择其他文件。</translation>
    </message>
    <message>
      <source>{path} is hidden, or outside the working folder, Downloads, Documents and Desktop, and the user has not allowed it.</source>
      <translation>{path} 是隐藏的，或不在工作文件夹、“下载”“文档”和“桌面”中，且用户没有允许使用。</translation>
    </message>
    <message>
      <source>Use one of those folders, or ask the user to run: {command}</source>
      <translation>请使用上述文件夹，或请用户运行：{command}</translation>
    </message>
    <message>
      <source>ServerKit is stuck in an earlier session and would not reset it.</source>
      <translation>ServerKit 卡在之前的会话中，且无法重置。</translation>
    </message>
    <message>
      <source>Switch its MCP server off and on in the app, then try again.</source>
      <translation>请在应用里关闭再开启 MCP 服务器，然后重试。</translation>
    </message>
    <message>
      <source>Type the code that the phone shows.</source>
      <translation>请输入手机上显示的配对码。</translation>
    </message>
    <message>
      <source>{phone} did not accept that code.</source>
      <translation>{phone} 不接受这个配对码。</translation>
    </message>
    <message>
      <source>To let {app} use it, type the new code that it shows.</source>
      <translation>要让 {app} 使用它，请输入它显示的新配对码。</translation>
    </message>
    <message>
      <source>{app} wants to use {phone}, which is already paired with another app.</source>
      <translation>{app} 想使用 {phone}，而它已与另一个应用配对。</translation>
    </message>
    <message>
      <source>{phone} is paired with another app, and {app} has not been let in, so nothing was sent.</source>
      <translation>{phone} 已与另一个应用配对，{app} 尚未获准，因此没有发送任何内容。</translation>
    </message>
    <message>
      <source>Call request_pairing_code and then start_session with the code on the phone, or try again while the user allows it in Phonedock (or runs: phonedock answer).</source>
      <translation>请调用 request_pairing_code，再用手机上的配对码调用 start_session；或在用户于 Phonedock 中允许（或运行 phonedock answer）时重试。</translation>
    </message>
    <message>
      <source>{phone} is waiting for its pairing code, so nothing was sent.</source>
      <translation>{phone} 正在等待配对码，因此没有发送任何内容。</translation>
    </message>
    <message>
      <source>Ask the user for the code on the phone's screen and call start_session with it; request_pairing_code shows a new one.</source>
      <translation>请向用户询问手机屏幕上的配对码，并用它调用 start_session；request_pairing_code 会显示新的配对码。</translation>
    </message>
    <message>
      <source>That is not a ServerKit address.</source>
      <translation>这不是 ServerKit 的地址。</translation>
    </message>
    <message>
      <source>Give a URL from discover_servers, or ip:port.</source>
      <translation>请提供 discover_servers 返回的网址，或 ip:port。</translation>
    </message>
    <message>
      <source>No device is called {host}.</source>
      <translation>没有名为 {host} 的设备。</translation>
    </message>
    <message>
      <source>Use the address that the app shows.</source>
      <translation>请使用应用显示的地址。</translation>
    </message>
    <message>
      <source>{host} is not on a local, private or VPN network, so Phonedock does not connect to it.</source>
      <translation>{host} 不在本地、专用或 VPN 网络中，Phonedock 不会连接它。</translation>
    </message>
    <message>
      <source>The phone's active server may not be the one that this app means, so nothing was sent.</source>
      <translation>手机当前的服务器可能不是此应用想用的那台，因此没有发送任何内容。</translation>
    </message>
    <message>
      <source>Choose the server again with connect_server.</source>
      <translation>请用 connect_server 重新选择服务器。</translation>
    </message>
    <message>
      <source>The phone's active database may not be the one that this app means, so nothing was sent.</source>
      <translation>手机当前的数据库可能不是此应用想用的那个，因此没有发送任何内容。</translation>
    </message>
    <message>
      <source>Choose the database again with connect_database.</source>
      <translation>请用 connect_database 重新选择数据库。</translation>
    </message>
    <message>
      <source>Another AI app is in the middle of a call on this phone, so nothing was switched.</source>
      <translation>另一个 AI 应用正在这台手机上执行调用，因此没有切换。</translation>
    </message>
    <message>
      <source>Try again when it has finished.</source>
      <translation>请等它完成后重试。</translation>
    </message>
    <message>
      <source>An earlier call of this app is still running, so nothing was switched.</source>
      <translation>此应用之前的调用仍在运行，因此没有切换。</translation>
    </message>
    <message>
      <source>Wait for it or cancel it, then try again.</source>
      <translation>请等它完成或取消它，然后重试。</translation>
    </message>
    <message>
      <source>An earlier switch was never answered and may still take effect, so nothing was switched.</source>
      <translation>之前的一次切换没有得到答复，仍可能生效，因此没有切换。</translation>
    </message>
    <message>
      <source>Try again in {seconds} seconds.</source>
      <translation>请在 {seconds} 秒后重试。</translation>
    </message>
    <message>
      <source>{phone} stopped answering, so nothing was sent.</source>
      <translation>{phone} 失去了响应，因此没有发送任何内容。</translation>
    </message>
    <message>
      <source>Wake the phone, check that ServerKit is open, and try again.</source>
      <translation>请唤醒手机，确认 ServerKit 已打开，然后重试。</translation>
    </message>
    <message>
      <source>{app} wants to use {phone}, but another program holds its only session.</source>
      <translation>{app} 想使用 {phone}，但它唯一的会话被另一个程序占用。</translation>
    </message>
    <message>
      <source>Allow this to disconnect that program, which may stop a command that it is running.</source>
      <translation>允许后会断开那个程序，它正在运行的命令可能会被终止。</translation>
    </message>
    <message>
      <source>Another program holds the only session of {phone}, and Phonedock will not end it unasked.</source>
      <translation>{phone} 唯一的会话被另一个程序占用，Phonedock 不会擅自结束它。</translation>
    </message>
    <message>
      <source>Ask the user whether it may be disconnected: they can allow that in Phonedock (or by running: phonedock answer) while you try again, or switch the app's MCP server off and on.</source>
      <translation>请询问用户是否可以断开：用户可以在你重试时于 Phonedock 中允许（或运行 phonedock answer），也可以关闭再开启应用的 MCP 服务器。</translation>
    </message>
    <message>
      <source>That address seems to belong to {phone}, which Phonedock has saved at {url}.</source>
      <translation>这个地址似乎属于 {phone}，而 Phonedock 保存的地址是 {url}。</translation>
    </message>
    <message>
      <source>Connect to that address, or have the user confirm the new one in Phonedock.</source>
      <translation>请连接保存的地址，或请用户在 Phonedock 中确认新地址。</translation>
    </message>
    <message>
      <source>{app} wants to send a file from this computer to a server, through {phone}.</source>
      <translation>{app} 想通过 {phone} 把这台电脑上的文件发送到服务器。</translation>
    </message>
    <message>
      <source>{app} wants to write a file from a server to this computer, through {phone}.</source>
      <translation>{app} 想通过 {phone} 把服务器上的文件写入这台电脑。</translation>
    </message>
    <message>
      <source>The phone did not send {path}: {reason}.</source>
      <translation>手机没有发送 {path}：{reason}。</translation>
    </message>
    <message>
      <source>Check the path, and that a server is connected.</source>
      <translation>请检查路径，并确认已连接服务器。</translation>
    </message>
    <message>
      <source>The download was cut off after {count} bytes, and nothing was saved.</source>
      <translation>下载在 {count} 字节后中断，没有保存任何内容。</translation>
    </message>
    <message>
      <source>Wake the phone and try again.</source>
      <translation>请唤醒手机后重试。</translation>
    </message>
    <message>
      <source>The upload failed ({reason}), and the remote file {path} may be incomplete.</source>
      <translation>上传失败（{reason}），远程文件 {path} 可能不完整。</translation>
    </message>
    <message>
      <source>Check it on the server, and upload it again.</source>
      <translation>请在服务器上检查后重新上传。</translation>
    </message>
    <message>
      <source>{name} is missing, too long, or has control characters.</source>
      <translation>{name} 缺失、过长或含有控制字符。</translation>
    </message>
    <message>
      <source>Give a file's path as text.</source>
      <translation>请以文本形式提供文件路径。</translation>
    </message>
    <message>
      <source>The request to {url} timed out after {seconds} s and was cancelled.</source>
      <translation>对 {url} 的请求在 {seconds} 秒后超时，已被取消。</translation>
    </message>
    <message>
      <source>Wake the phone, check that its MCP server is on, and try again.</source>
      <translation>请唤醒手机，确认它的 MCP 服务器已开启，然后重试。</translation>
    </message>
    <message>
      <source>The phone did not list its tools.</source>
      <translation>手机没有列出它的工具。</translation>
    </message>
    <message>
      <source>Restart the MCP server on the phone.</source>
      <translation>请重启手机上的 MCP 服务器。</translation>
    </message>
    <message>
      <source>{url} keeps refusing the session.</source>
      <translation>{url} 一直拒绝会话。</translation>
    </message>
    <message>
      <source>Restart the MCP server on the phone, and check the path in its address.</source>
      <translation>请重启手机上的 MCP 服务器，并检查地址中的路径。</translation>
    </message>
    <message>
      <source>401 Unauthorized from {url}.</source>
      <translation>{url} 返回 401（未授权）。</translation>
    </message>
    <message>
      <source>Copy the token from the phone again and set it as AUTOJS6_MCP_TOKEN.</source>
      <translation>请从手机重新复制令牌，并把它设为 AUTOJS6_MCP_TOKEN。</translation>
    </message>
    <message>
      <source>421 Misdirected Request from {url}.</source>
      <translation>{url} 返回 421（地址不符）。</translation>
    </message>
    <message>
      <source>Use an address that the phone shows, and allow local network connections there.</source>
      <translation>请使用手机显示的地址，并在手机上允许局域网连接。</translation>
    </message>
    <message>
      <source>{url} redirects to {target}.</source>
      <translation>{url} 跳转到了 {target}。</translation>
    </message>
    <message>
      <source>Use that address instead if it is your phone's.</source>
      <translation>如果那是你手机的地址，请改用它。</translation>
    </message>
    <message>
      <source>404 Not Found from {url}.</source>
      <translation>{url} 返回 404（未找到）。</translation>
    </message>
    <message>
      <source>Check the path in the address, which is usually /mcp.</source>
      <translation>请检查地址中的路径，通常是 /mcp。</translation>
    </message>
    <message>
      <source>413 Content Too Large from {url}.</source>
      <translation>{url} 返回 413（内容过大）。</translation>
    </message>
    <message>
      <source>429 Too Many Requests from {url}.</source>
      <translation>{url} 返回 429（请求过多）。</translation>
    </message>
    <message>
      <source>Wait a minute and try again.</source>
      <translation>请等一分钟后重试。</translation>
    </message>
    <message>
      <source>{url} refused the request with HTTP status {status}.</source>
      <translation>{url} 拒绝了请求，HTTP 状态码为 {status}。</translation>
    </message>
    <message>
      <source>Check the address and the MCP server's settings on the phone.</source>
      <translation>请检查地址和手机上的 MCP 服务器设置。</translation>
    </message>
    <message>
      <source>{url} failed with HTTP status {status}.</source>
      <translation>{url} 出错了，HTTP 状态码为 {status}。</translation>
    </message>
    <message>
      <source>Bad options: {reason}.</source>
      <translation>选项有误：{reason}。</translation>
    </message>
    <message>
      <source>See phonedock-bridge --help.</source>
      <translation>请参阅 phonedock-bridge --help。</translation>
    </message>
    <message>
      <source>That is not a certificate's SHA-256 fingerprint.</source>
      <translation>这不是证书的 SHA-256 指纹。</translation>
    </message>
    <message>
      <source>Copy all 64 digits and letters of it.</source>
      <translation>请完整复制全部 64 位数字和字母。</translation>
    </message>
    <message>
      <source>That pairing code is of a newer kind than Phonedock knows.</source>
      <translation>这个配对码的格式比 Phonedock 认识的更新。</translation>
    </message>
    <message>
      <source>Update Phonedock, or paste the phone's address and token instead.</source>
      <translation>请更新 Phonedock，或改为粘贴手机的地址和令牌。</translation>
    </message>
    <message>
      <source>That is too long for a token.</source>
      <translation>这太长了，不可能是令牌。</translation>
    </message>
    <message>
      <source>That text has more than one address or token.</source>
      <translation>这段文字里有不止一个地址或令牌。</translation>
    </message>
    <message>
      <source>Paste only the part for this phone.</source>
      <translation>请只粘贴属于这台手机的部分。</translation>
    </message>
    <message>
      <source>Phonedock cannot use its folder, {folder}.</source>
      <translation>Phonedock 无法使用它的文件夹 {folder}。</translation>
    </message>
    <message>
      <source>Check that it is a folder, that it is yours, and that the disk is not full.</source>
      <translation>请确认它是文件夹、归你所有，且磁盘未满。</translation>
    </message>
    <message>
      <source>A part of Phonedock, {name}, is missing.</source>
      <translation>Phonedock 的组件 {name} 不见了。</translation>
    </message>
    <message>
      <source>Install Phonedock again.</source>
      <translation>请重新安装 Phonedock。</translation>
    </message>
    <message>
      <source>Several phones are plugged in: {serials}.</source>
      <translation>插着多台手机：{serials}。</translation>
    </message>
    <message>
      <source>Pass --serial with the one to use.</source>
      <translation>请用 --serial 指定要使用的那台。</translation>
    </message>
    <message>
      <source>adb, the program that reaches phones over USB, was not found.</source>
      <translation>没有找到通过 USB 连接手机所需的程序 adb。</translation>
    </message>
    <message>
      <source>Install Android's platform tools, or connect the phone over Wi-Fi.</source>
      <translation>请安装 Android 平台工具，或通过 Wi-Fi 连接手机。</translation>
    </message>
    <message>
      <source>adb, the program that reaches phones over USB, is not answering.</source>
      <translation>通过 USB 连接手机所需的程序 adb 没有响应。</translation>
    </message>
    <message>
      <source>Unplug the phone and plug it in again.</source>
      <translation>请拔下手机再重新插上。</translation>
    </message>
    <message>
      <source>The phone is not plugged in, or its USB debugging is off.</source>
      <translation>手机没有插上，或没有开启 USB 调试。</translation>
    </message>
    <message>
      <source>Plug it in and switch on USB debugging in its developer options.</source>
      <translation>请插上手机，并在开发者选项中开启 USB 调试。</translation>
    </message>
    <message>
      <source>The phone has not authorized this computer for USB debugging.</source>
      <translation>手机还没有授权这台电脑进行 USB 调试。</translation>
    </message>
    <message>
      <source>Unlock the phone and tap Allow when it asks about USB debugging.</source>
      <translation>请解锁手机，在询问 USB 调试时点“允许”。</translation>
    </message>
    <message>
      <source>This account has no permission to use the phone's USB connection.</source>
      <translation>当前账户无权使用手机的 USB 连接。</translation>
    </message>
    <message>
      <source>Install your system's Android udev rules, join the plugdev group, and sign in again.</source>
      <translation>请安装系统的 Android udev 规则，加入 plugdev 组，然后重新登录。</translation>
    </message>
    <message>
      <source>The phone is plugged in but offline.</source>
      <translation>手机已插上，但处于离线状态。</translation>
    </message>
    <message>
      <source>Unplug it, unlock it and plug it in again.</source>
      <translation>请拔下手机，解锁后重新插上。</translation>
    </message>
    <message>
      <source>{file} was written by a newer Phonedock.</source>
      <translation>{file} 是由更新版本的 Phonedock 写入的。</translation>
    </message>
    <message>
      <source>Update Phonedock to use it.</source>
      <translation>请更新 Phonedock 后使用。</translation>
    </message>
    <message>
      <source>{file} is damaged, so Phonedock has left it as it is.</source>
      <translation>{file} 已损坏，Phonedock 没有改动它。</translation>
    </message>
    <message>
      <source>Restore it from a backup, or move it away to start afresh.</source>
      <translation>请从备份恢复，或把它移走后重新开始。</translation>
    </message>
    <message>
      <source>Phonedock could not save {file}.</source>
      <translation>Phonedock 无法保存 {file}。</translation>
    </message>
    <message>
      <source>Check that the disk is not full.</source>
      <translation>请确认磁盘未满。</translation>
    </message>
    <message>
      <source>That is not a phone's address.</source>
      <translation>这不是手机的地址。</translation>
    </message>
    <message>
      <source>Use one such as http://192.168.1.23:9637/mcp.</source>
      <translation>请使用类似 http://192.168.1.23:9637/mcp 的地址。</translation>
    </message>
    <message>
      <source>Cannot connect to {url} (connection refused).</source>
      <translation>无法连接 {url}（连接被拒绝）。</translation>
    </message>
    <message>
      <source>Switch on the MCP server on the phone, and check the address.</source>
      <translation>请开启手机上的 MCP 服务器，并检查地址。</translation>
    </message>
    <message>
      <source>Cannot reach {url} ({reason}).</source>
      <translation>无法访问 {url}（{reason}）。</translation>
    </message>
    <message>
      <source>Wake the phone, allow this app under System Settings &gt; Privacy &amp; Security &gt; Local Network, or use a USB cable.</source>
      <translation>请唤醒手机，在“系统设置 &gt; 隐私与安全性 &gt; 本地网络”中允许此应用，或改用 USB 数据线。</translation>
    </message>
    <message>
      <source>Wake the phone and check that it is on the same network as this computer.</source>
      <translation>请唤醒手机，并确认它与这台电脑在同一个网络中。</translation>
    </message>
    <message>
      <source>Cannot make a secure connection to {url}.</source>
      <translation>无法与 {url} 建立安全连接。</translation>
    </message>
    <message>
      <source>Check whether the phone's address begins with http or https.</source>
      <translation>请确认手机的地址是以 http 还是 https 开头。</translation>
    </message>
    <message>
      <source>{url} does not answer as an MCP server.</source>
      <translation>{url} 不像是 MCP 服务器。</translation>
    </message>
    <message>
      <source>Wake the phone, and check that its MCP server is on.</source>
      <translation>请唤醒手机，并确认它的 MCP 服务器已开启。</translation>
    </message>
    <message>
      <source>{url} shows a certificate that is not trusted here, with the fingerprint {fingerprint}.</source>
      <translation>{url} 的证书尚未被信任，其指纹为 {fingerprint}。</translation>
    </message>
    <message>
      <source>If the phone shows the same fingerprint, add the phone in Phonedock and confirm it.</source>
      <translation>如果手机上显示的指纹相同，请在 Phonedock 中添加手机并确认。</translation>
    </message>
    <message>
      <source>The connection to {url} was reset.</source>
      <translation>与 {url} 的连接被重置了。</translation>
    </message>
    <message>
      <source>Cannot reach {url} (ETIMEDOUT).</source>
      <translation>无法访问 {url}（连接超时）。</translation>
    </message>
    <message>
      <source>The request may have run, so wake the phone and check it before repeating it.</source>
      <translation>请求可能已经执行，重试前请先唤醒并查看手机。</translation>
    </message>
    <message>
      <source>{url} answered, but not with an MCP reply.</source>
      <translation>{url} 有响应，但不是 MCP 回复。</translation>
    </message>
    <message>
      <source>The request may have run, so check the phone and its address before repeating it.</source>
      <translation>请求可能已经执行，重试前请先检查手机及其地址。</translation>
    </message>
    <message>
      <source>The phone's reply is larger than the limit of {limit}.</source>
      <translation>手机的回复超过了 {limit} 的上限。</translation>
    </message>
    <message>
      <source>The request may have run, so ask for a smaller result if you repeat it.</source>
      <translation>请求可能已经执行；如果重试，请要求更小的结果。</translation>
    </message>
    <message>
      <source>The request holds text that cannot go into an HTTP header.</source>
      <translation>请求中含有不能放入 HTTP 标头的文字。</translation>
    </message>
    <message>
      <source>Check the token and the request's names for line breaks.</source>
      <translation>请检查令牌和请求中的名称是否含有换行。</translation>
    </message>
    <message>
      <source>Type or paste an address</source>
      <translation>输入或粘贴地址</translation>
    </message>
    <message>
      <source>Send from phone</source>
      <translation>从手机发送</translation>
    </message>
    <message>
      <source>Find your phone</source>
      <translation>查找你的手机</translation>
    </message>
    <message>
      <source>Put it on the same Wi-Fi as this computer, or plug it in.</source>
      <translation>让手机和这台电脑连上同一个 Wi-Fi，或用数据线连接。</translation>
    </message>
    <message>
      <source>Close the demo and open Phonedock to add your own.</source>
      <translation>要添加你自己的手机，请关闭演示并打开 Phonedock。</translation>
    </message>
    <message>
      <source>The demo looks for no real phones</source>
      <translation>演示不会查找真实的手机</translation>
    </message>
    <message>
      <source>Looking for phones…</source>
      <translation>正在查找手机…</translation>
    </message>
    <message>
      <source>Add</source>
      <translation>添加</translation>
    </message>
    <message>
      <source>Added already</source>
      <translation>已经添加</translation>
    </message>
    <message>
      <source>AutoJs6: open its side menu and switch on MCP Server. It comes with the MCP Server plugin.</source>
      <translation>AutoJs6：打开侧边栏，开启“MCP 服务器”。需要先安装 MCP 服务器插件。</translation>
    </message>
    <message>
      <source>For Wi-Fi, hold MCP Server there and choose Network, Allow local network connections.</source>
      <translation>如果用 Wi-Fi，请长按“MCP 服务器”，在“网络”中允许局域网连接。</translation>
    </message>
    <message>
      <source>ServerKit or another app: open it, and switch on its MCP server.</source>
      <translation>ServerKit 或其他应用：打开应用，开启它的 MCP 服务器。</translation>
    </message>
    <message>
      <source>The phone is awake, and on the same Wi-Fi as this computer.</source>
      <translation>手机已唤醒，并与这台电脑连着同一个 Wi-Fi。</translation>
    </message>
    <message>
      <source>That Wi-Fi is not a guest network, and no VPN is on.</source>
      <translation>这个 Wi-Fi 不是访客网络，也没有开启 VPN。</translation>
    </message>
    <message>
      <source>With a cable: USB debugging is on, and you tapped Allow on the phone.</source>
      <translation>如果用数据线：已开启 USB 调试，并已在手机上点“允许”。</translation>
    </message>
    <message>
      <source>Not in the list? On the phone:</source>
      <translation>列表里没有？请在手机上：</translation>
    </message>
    <message>
      <source>Then check that:</source>
      <translation>然后确认：</translation>
    </message>
    <message>
      <source>The first time an app uses it, tap Allow on the phone.</source>
      <translation>应用第一次使用它时，请在手机上点“允许”。</translation>
    </message>
    <message>
      <source>The first time an app uses it, the phone shows a code to type in here.</source>
      <translation>应用第一次使用它时，手机会显示配对码，在这里输入即可。</translation>
    </message>
    <message>
      <source>{phone} is connected</source>
      <translation>已连接 {phone}</translation>
    </message>
    <message>
      <source>{phone} is saved</source>
      <translation>已保存 {phone}</translation>
    </message>
    <message>
      <source>Choose your AI apps</source>
      <translation>选择你的 AI 应用</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>The token, or anything that the phone copies</source>
      <translation>令牌，或从手机复制的任何内容</translation>
    </message>
    <message>
      <source>Address</source>
      <translation>地址</translation>
    </message>
    <message>
      <source>For example 192.168.1.23:9637</source>
      <translation>例如 192.168.1.23:9637</translation>
    </message>
    <message>
      <source>Connect</source>
      <translation>连接</translation>
    </message>
    <message>
      <source>Paste the token</source>
      <translation>粘贴令牌</translation>
    </message>
    <message>
      <source>Paste what the phone copied</source>
      <translation>粘贴从手机复制的内容</translation>
    </message>
    <message>
      <source>Phonedock picks out the address and the token.</source>
      <translation>Phonedock 会自动找出地址和令牌。</translation>
    </message>
    <message>
      <source>A picture of the phone's QR code works too. Paste it, or drop it on this window.</source>
      <translation>手机二维码的照片也可以。粘贴它，或把它拖到这个窗口里。</translation>
    </message>
    <message>
      <source>Token ending in {ending}</source>
      <translation>令牌末尾为 {ending}</translation>
    </message>
    <message>
      <source>Token found</source>
      <translation>已找到令牌</translation>
    </message>
    <message>
      <source>QR code</source>
      <translation>二维码</translation>
    </message>
    <message>
      <source>That file is neither a picture nor UTF-8 text.</source>
      <translation>这个文件既不是图片，也不是 UTF-8 文本。</translation>
    </message>
    <message>
      <source>Open it, copy what is in it, and paste that here.</source>
      <translation>请打开它，复制其中的内容后粘贴到这里。</translation>
    </message>
    <message>
      <source>That picture is damaged or too large.</source>
      <translation>这张图片已损坏或过大。</translation>
    </message>
    <message>
      <source>Paste the text instead.</source>
      <translation>请改为粘贴文字。</translation>
    </message>
    <message>
      <source>There is no QR code in that picture.</source>
      <translation>这张图片里没有二维码。</translation>
    </message>
    <message>
      <source>Try a sharper picture, or paste the text instead.</source>
      <translation>请换一张更清晰的图片，或改为粘贴文字。</translation>
    </message>
    <message>
      <source>Replace the token</source>
      <translation>更换令牌</translation>
    </message>
    <message>
      <source>Send the token from the phone</source>
      <translation>从手机发送令牌</translation>
    </message>
    <message>
      <source>The token is the key to {phone}. Phonedock keeps it in this computer's keyring.</source>
      <translation>令牌是 {phone} 的钥匙。Phonedock 会把它存进这台电脑的密钥库。</translation>
    </message>
    <message>
      <source>The token is the key to your phone. Phonedock keeps it in this computer's keyring.</source>
      <translation>令牌是手机的钥匙。Phonedock 会把它存进这台电脑的密钥库。</translation>
    </message>
    <message>
      <source>Paste it here instead</source>
      <translation>改为在这里粘贴</translation>
    </message>
    <message>
      <source>en</source>
      <translation>zh-CN</translation>
    </message>
    <message>
      <source>Time has run out</source>
      <translation>已超时</translation>
    </message>
    <message>
      <source>Each link works for five minutes.</source>
      <translation>每个链接五分钟内有效。</translation>
    </message>
    <message>
      <source>Show the code</source>
      <translation>显示二维码</translation>
    </message>
    <message>
      <source>You will scan a code with the phone</source>
      <translation>接下来要用手机扫码</translation>
    </message>
    <message>
      <source>On the phone, copy the token in the settings of its MCP server.</source>
      <translation>在手机的 MCP 服务器设置里复制令牌。</translation>
    </message>
    <message>
      <source>In AutoJs6, hold MCP Server in the side menu, then copy the access token.</source>
      <translation>在 AutoJs6 的侧边栏里长按“MCP 服务器”，复制访问令牌。</translation>
    </message>
    <message>
      <source>Go to the page that Phonedock has opened in the phone's browser.</source>
      <translation>切换到 Phonedock 在手机浏览器里打开的页面。</translation>
    </message>
    <message>
      <source>Point the phone's camera at this code, and open the link.</source>
      <translation>用手机相机扫描此二维码，并打开链接。</translation>
    </message>
    <message>
      <source>The page is open on the phone</source>
      <translation>页面已在手机上打开</translation>
    </message>
    <message>
      <source>Waiting for the phone…</source>
      <translation>正在等待手机…</translation>
    </message>
    <message>
      <source>Paste the token there, and tap Send.</source>
      <translation>在页面里粘贴令牌，然后点“发送”。</translation>
    </message>
    <message>
      <source>It came from {sender}. Your phone should show the same ending:</source>
      <translation>它来自 {sender}。手机上应显示相同的末尾字符：</translation>
    </message>
    <message>
      <source>It came from {sender}.</source>
      <translation>它来自 {sender}。</translation>
    </message>
    <message>
      <source>That was not me</source>
      <translation>不是我发的</translation>
    </message>
    <message>
      <source>Did you just send this?</source>
      <translation>这是你刚才发送的吗？</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>Make a new code</source>
      <translation>生成新的二维码</translation>
    </message>
    <message>
      <source>Unlock the phone. If no page is there, paste the token here instead.</source>
      <translation>请解锁手机。如果没有看到页面，请改为在这里粘贴令牌。</translation>
    </message>
    <message>
      <source>A firewall or a guest network may be in the way. Plug the phone in, or paste the token here.</source>
      <translation>可能是防火墙或访客网络挡住了。请用数据线连接手机，或在这里粘贴令牌。</translation>
    </message>
    <message>
      <source>Does the page not open?</source>
      <translation>页面打不开？</translation>
    </message>
    <message>
      <source>Step {number} of 3</source>
      <translation>第 {number} 步，共 3 步</translation>
    </message>
    <message>
      <source>Back</source>
      <translation>返回</translation>
    </message>
    <message>
      <source>Trust this phone</source>
      <translation>信任这台手机</translation>
    </message>
    <message>
      <source>Checking the phone…</source>
      <translation>正在验证手机…</translation>
    </message>
    <message>
      <source>No prompt? Unlock it and expand the notification, or open its MCP Server settings.</source>
      <translation>没看到提示？请解锁手机并展开通知，或打开它的 MCP 服务器设置。</translation>
    </message>
    <message>
      <source>{app} wants to use {phone}. Tap Allow on the phone.</source>
      <translation>{app} 想使用 {phone}。请在手机上点“允许”。</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>关闭提示</translation>
    </message>
    <message>
      <source>Resume all</source>
      <translation>全部恢复</translation>
    </message>
    <message>
      <source>All phones are paused. No AI app can use them.</source>
      <translation>所有手机都已暂停，AI 应用无法使用它们。</translation>
    </message>
    <message>
      <source>This computer did not let Phonedock change its start at login.</source>
      <translation>这台电脑不允许 Phonedock 更改登录时启动的设置。</translation>
    </message>
    <message>
      <source>Change it in the system's own list of login items.</source>
      <translation>请在系统的启动项列表中更改。</translation>
    </message>
    <message>
      <source>Demo phones</source>
      <translation>演示手机</translation>
    </message>
    <message>
      <source>A demo. With a real phone, you would see this on its screen.</source>
      <translation>这是演示。使用真手机时，这些内容会显示在手机屏幕上。</translation>
    </message>
    <message>
      <source>Deny</source>
      <translation>拒绝</translation>
    </message>
    <message>
      <source>Allow</source>
      <translation>允许</translation>
    </message>
    <message>
      <source>Allow {app} to control this phone?</source>
      <translation>允许 {app} 控制这台手机吗？</translation>
    </message>
    <message>
      <source>Pairing code</source>
      <translation>配对码</translation>
    </message>
    <message>
      <source>Copy address and token</source>
      <translation>复制地址和令牌</translation>
    </message>
    <message>
      <source>Copy address</source>
      <translation>复制地址</translation>
    </message>
    <message>
      <source>Try a call</source>
      <translation>试着调用一次</translation>
    </message>
    <message>
      <source>See what happens when an AI app uses it. Nothing here touches your real apps.</source>
      <translation>看看 AI 应用使用它时会发生什么。这里不会改动你真正的应用。</translation>
    </message>
    <message>
      <source>This is a pretend phone</source>
      <translation>这是一台模拟手机</translation>
    </message>
    <message>
      <source>The call did not go through.</source>
      <translation>调用没有成功。</translation>
    </message>
    <message>
      <source>An AI app would be told: {reason}</source>
      <translation>AI 应用会收到这样的答复：{reason}</translation>
    </message>
    <message>
      <source>A screenshot of the phone</source>
      <translation>手机的屏幕截图</translation>
    </message>
    <message>
      <source>The phone answered</source>
      <translation>手机回复了</translation>
    </message>
    <message>
      <source>An AI app would get just this. The call is now under Activity.</source>
      <translation>AI 应用收到的就是这些。这次调用已记入“活动”。</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Replace token</source>
      <translation>更换令牌</translation>
    </message>
    <message>
      <source>It is my phone</source>
      <translation>是我的手机</translation>
    </message>
    <message>
      <source>Not mine</source>
      <translation>不是我的</translation>
    </message>
    <message>
      <source>Choose apps</source>
      <translation>选择应用</translation>
    </message>
    <message>
      <source>Unlock</source>
      <translation>解锁</translation>
    </message>
    <message>
      <source>Repair</source>
      <translation>修复</translation>
    </message>
    <message>
      <source>Open file</source>
      <translation>打开文件</translation>
    </message>
    <message>
      <source>permission was refused</source>
      <translation>没有权限</translation>
    </message>
    <message>
      <source>the file is missing</source>
      <translation>文件不存在</translation>
    </message>
    <message>
      <source>it is a folder</source>
      <translation>这是一个文件夹</translation>
    </message>
    <message>
      <source>the disk is full</source>
      <translation>磁盘已满</translation>
    </message>
    <message>
      <source>the disk is read-only</source>
      <translation>磁盘是只读的</translation>
    </message>
    <message>
      <source>no device has that name</source>
      <translation>找不到这个名称的设备</translation>
    </message>
    <message>
      <source>no answer came</source>
      <translation>没有响应</translation>
    </message>
    <message>
      <source>this computer is not on that network</source>
      <translation>这台电脑不在那个网络上</translation>
    </message>
    <message>
      <source>Confirm it only if your phone shows that address.</source>
      <translation>只有手机上显示的是这个地址时才确认。</translation>
    </message>
    <message>
      <source>{cause} {remedy}</source>
      <translation>{cause}{remedy}</translation>
    </message>
    <message>
      <source>There is no screen to open Phonedock on.</source>
      <translation>没有可用来显示 Phonedock 的屏幕。</translation>
    </message>
    <message>
      <source>For its commands, run: phonedock --help</source>
      <translation>要查看命令，请运行：phonedock --help</translation>
    </message>
    <message>
      <source>Quit…</source>
      <translation>退出…</translation>
    </message>
    <message>
      <source>Click to answer.</source>
      <translation>点击以答复。</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>App</source>
      <translation>应用</translation>
    </message>
    <message>
      <source>Tool</source>
      <translation>工具</translation>
    </message>
    <message>
      <source>Phone</source>
      <translation>手机</translation>
    </message>
    <message>
      <source>Took</source>
      <translation>用时</translation>
    </message>
    <message>
      <source>Result</source>
      <translation>结果</translation>
    </message>
    <message>
      <source>Running</source>
      <translation>运行中</translation>
    </message>
    <message>
      <source>Failed</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>Blocked</source>
      <translation>已拦截</translation>
    </message>
    <message>
      <source>Cancelled</source>
      <translation>已取消</translation>
    </message>
    <message>
      <source>{count} ms</source>
      <translation>{count} 毫秒</translation>
    </message>
    <message>
      <source>{count} s</source>
      <translation>{count} 秒</translation>
    </message>
    <message>
      <source>{count} min</source>
      <translation>{count} 分钟</translation>
    </message>
    <message>
      <source>Nothing yet</source>
      <translation>暂无记录</translation>
    </message>
    <message>
      <source>When an AI app uses a phone, each step shows up here.</source>
      <translation>AI 应用使用手机时，每一步都会显示在这里。</translation>
    </message>
    <message>
      <source>Which app used which tool. What was sent and received is never kept.</source>
      <translation>哪个应用用了哪个工具。收发的内容从不保存。</translation>
    </message>
    <message>
      <source>Activity</source>
      <translation>活动</translation>
    </message>
    <message>
      <source>No AI app was found. Install one, such as Claude Desktop, and it appears here.</source>
      <translation>没有找到 AI 应用。安装一个（例如 Claude Desktop）后，它就会出现在这里。</translation>
    </message>
    <message>
      <source>Any other app</source>
      <translation>其他应用</translation>
    </message>
    <message>
      <source>Show fewer apps</source>
      <translation>收起</translation>
    </message>
    <message>
      <source>Show all apps</source>
      <translation>显示所有应用</translation>
    </message>
    <message>
      <source>Paste the entry into its MCP settings. It holds no secret.</source>
      <translation>把配置项粘贴到它的 MCP 设置里即可，其中不含任何机密。</translation>
    </message>
    <message>
      <source>Copy entry</source>
      <translation>复制配置项</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Connected now</source>
      <translation>当前已连接</translation>
    </message>
    <message>
      <source>Added</source>
      <translation>已添加</translation>
    </message>
    <message>
      <source>Not installed</source>
      <translation>未安装</translation>
    </message>
    <message>
      <source>Add to {app}</source>
      <translation>添加到 {app}</translation>
    </message>
    <message>
      <source>More for {name}</source>
      <translation>{name} 的更多操作</translation>
    </message>
    <message>
      <source>What {app} may do</source>
      <translation>{app} 的权限</translation>
    </message>
    <message>
      <source>Use another file…</source>
      <translation>使用其他文件…</translation>
    </message>
    <message>
      <source>Use the usual file</source>
      <translation>使用默认文件</translation>
    </message>
    <message>
      <source>Test connection</source>
      <translation>测试连接</translation>
    </message>
    <message>
      <source>Remove from {app}</source>
      <translation>从 {app} 中移除</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Added to {app}.</source>
      <translation>已添加到 {app}。</translation>
    </message>
    <message>
      <source>Removed from {app}.</source>
      <translation>已从 {app} 中移除。</translation>
    </message>
    <message>
      <source>It works: {tools}.</source>
      <translation>连接正常：{tools}。</translation>
    </message>
    <message>
      <source>The entry is on the clipboard.</source>
      <translation>配置项已复制到剪贴板。</translation>
    </message>
    <message>
      <source>Choose the settings file of {app}</source>
      <translation>选择 {app} 的设置文件</translation>
    </message>
    <message>
      <source>Phonedock now uses {path}.</source>
      <translation>Phonedock 现在使用 {path}。</translation>
    </message>
    <message>
      <source>AI apps</source>
      <translation>AI 应用</translation>
    </message>
    <message>
      <source>The token stays in this computer's keyring. AI apps never see it.</source>
      <translation>令牌只保存在这台电脑的密钥库里，AI 应用看不到它。</translation>
    </message>
    <message>
      <source>Resume</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>Pause</source>
      <translation>暂停</translation>
    </message>
    <message>
      <source>No AI app can use this phone until you resume it.</source>
      <translation>恢复之前，任何 AI 应用都无法使用这台手机。</translation>
    </message>
    <message>
      <source>Troubleshoot</source>
      <translation>排查问题</translation>
    </message>
    <message>
      <source>Rename…</source>
      <translation>重命名…</translation>
    </message>
    <message>
      <source>Forget…</source>
      <translation>删除…</translation>
    </message>
    <message>
      <source>Rename this phone</source>
      <translation>重命名这台手机</translation>
    </message>
    <message>
      <source>Its AI apps keep working.</source>
      <translation>它的 AI 应用不受影响。</translation>
    </message>
    <message>
      <source>Rename</source>
      <translation>重命名</translation>
    </message>
    <message>
      <source>Forget {phone}?</source>
      <translation>删除 {phone}？</translation>
    </message>
    <message>
      <source>Phonedock deletes its token from this computer, and takes the phone out of every AI app.</source>
      <translation>Phonedock 会从这台电脑上删除它的令牌，并把它从所有 AI 应用中移除。</translation>
    </message>
    <message>
      <source>Forget</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Connected now: {apps}</source>
      <translation>当前已连接：{apps}</translation>
    </message>
    <message>
      <source>Start at login</source>
      <translation>登录时启动</translation>
    </message>
    <message>
      <source>Phonedock waits near the clock, and tells you when a phone needs you.</source>
      <translation>Phonedock 会待在时钟旁边，手机需要你时会通知你。</translation>
    </message>
    <message>
      <source>Check for updates</source>
      <translation>检查更新</translation>
    </message>
    <message>
      <source>Version {version}</source>
      <translation>版本 {version}</translation>
    </message>
    <message>
      <source>Quit Phonedock</source>
      <translation>退出 Phonedock</translation>
    </message>
    <message>
      <source>AI apps stay connected unless you pause them.</source>
      <translation>除非你暂停，AI 应用会保持连接。</translation>
    </message>
    <message>
      <source>Files that ServerKit may use</source>
      <translation>ServerKit 可以使用的文件</translation>
    </message>
    <message>
      <source>You allowed these for good, besides Downloads, Documents and Desktop.</source>
      <translation>除“下载”“文档”和“桌面”外，你还永久允许了这些。</translation>
    </message>
    <message>
      <source>Apps that find ServerKit themselves</source>
      <translation>自行查找 ServerKit 的应用</translation>
    </message>
    <message>
      <source>These look for a ServerKit phone on the network when you ask them to.</source>
      <translation>你提出要求时，这些应用会在网络中查找 ServerKit 手机。</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
    <message>
      <source>New phone</source>
      <translation>新手机</translation>
    </message>
    <message>
      <source>Ignore</source>
      <translation>忽略</translation>
    </message>
    <message>
      <source>Take over</source>
      <translation>接管</translation>
    </message>
    <message>
      <source>“{name}” in {app}</source>
      <translation>{app} 中的“{name}”</translation>
    </message>
    <message>
      <source>An older set-up, with its token in a plain file. Phonedock can keep it safe.</source>
      <translation>旧的配置，令牌以明文存在文件里。Phonedock 可以妥善保管它。</translation>
    </message>
    <message>
      <source>An older set-up that Phonedock can look after.</source>
      <translation>旧的配置，可以交给 Phonedock 管理。</translation>
    </message>
    <message>
      <source>Copy the token on the phone, and paste it here.</source>
      <translation>请在手机上复制令牌，粘贴到这里。</translation>
    </message>
    <message>
      <source>Copy report</source>
      <translation>复制报告</translation>
    </message>
    <message>
      <source>Open the log folder</source>
      <translation>打开日志文件夹</translation>
    </message>
    <message>
      <source>Checks each link between your AI apps and {phone}.</source>
      <translation>逐一检查 AI 应用与 {phone} 之间的每个环节。</translation>
    </message>
    <message>
      <source>Checks each link between your AI apps and your phones.</source>
      <translation>逐一检查 AI 应用与手机之间的每个环节。</translation>
    </message>
    <message>
      <source>The report holds no secret, so it is safe to share when you ask for help.</source>
      <translation>报告不含任何机密，求助时可以放心分享。</translation>
    </message>
    <message>
      <source>Checking…</source>
      <translation>正在检查…</translation>
    </message>
    <message>
      <source>Check again</source>
      <translation>重新检查</translation>
    </message>
    <message>
      <source>If an AI app still does not see the phone, quit that app fully and open it again.</source>
      <translation>如果 AI 应用仍然看不到手机，请彻底退出该应用再重新打开。</translation>
    </message>
    <message>
      <source>Everything works</source>
      <translation>一切正常</translation>
    </message>
    <message>
      <source>{count} things need attention</source>
      <translation>有 {count} 项需要处理</translation>
    </message>
    <message>
      <source>One thing needs attention</source>
      <translation>有 1 项需要处理</translation>
    </message>
    <message>
      <source>OK</source>
      <translation>正常</translation>
    </message>
    <message>
      <source>Background service</source>
      <translation>后台服务</translation>
    </message>
    <message>
      <source>Keyring</source>
      <translation>密钥库</translation>
    </message>
    <message>
      <source>USB support</source>
      <translation>USB 支持</translation>
    </message>
    <message>
      <source>Connection</source>
      <translation>连接</translation>
    </message>
    <message>
      <source>App settings</source>
      <translation>应用设置</translation>
    </message>
    <message>
      <source>Test launch</source>
      <translation>启动测试</translation>
    </message>
    <message>
      <source>Check that this computer is online, or look where you got Phonedock.</source>
      <translation>请确认这台电脑已联网，或到获取 Phonedock 的地方查看。</translation>
    </message>
    <message>
      <source>Phonedock could not find out which version is the newest.</source>
      <translation>Phonedock 无法获知最新版本。</translation>
    </message>
    <message>
      <source>This is the newest version.</source>
      <translation>已是最新版本。</translation>
    </message>
    <message>
      <source>Version {version} is out.</source>
      <translation>新版本 {version} 已发布。</translation>
    </message>
    <message>
      <source>Download</source>
      <translation>下载</translation>
    </message>
    <message>
      <source>Copy command</source>
      <translation>复制命令</translation>
    </message>
    <message>
      <source>To get it, run: {command}</source>
      <translation>要更新，请运行：{command}</translation>
    </message>
    <message>
      <source>If this computer or its firewall asks to let Phonedock use the network, choose Allow.</source>
      <translation>如果电脑或防火墙询问是否允许 Phonedock 使用网络，请选择“允许”。</translation>
    </message>
    <message>
      <source>No phone at hand? Try the demo</source>
      <translation>手边没有手机？试试演示</translation>
    </message>
    <message>
      <source>Find my phone</source>
      <translation>查找我的手机</translation>
    </message>
    <message>
      <source>Let your AI apps use your phone</source>
      <translation>让 AI 帮你操作手机</translation>
    </message>
    <message>
      <source>Phonedock connects Claude, Cursor and others to AutoJs6, ServerKit or any MCP server on your phone. You see what they do, and can stop them at any time.</source>
      <translation>Phonedock 把 Claude、Cursor 等应用连接到手机上的 AutoJs6、ServerKit 或任何 MCP 服务器。它们做了什么一目了然，你也可以随时叫停。</translation>
    </message>
    <message>
      <source>What would be run or opened</source>
      <translation>将要运行或打开的内容</translation>
    </message>
    <message>
      <source>There is more. Scroll to read it all before you answer.</source>
      <translation>后面还有内容。答复前请滚动读完。</translation>
    </message>
    <message>
      <source>Code</source>
      <translation>配对码</translation>
    </message>
    <message>
      <source>The code on the phone</source>
      <translation>手机上的配对码</translation>
    </message>
    <message>
      <source>Always allow file</source>
      <translation>始终允许此文件</translation>
    </message>
    <message>
      <source>Always allow folder</source>
      <translation>始终允许此文件夹</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Its icon is near the clock, perhaps behind the arrow there.</source>
      <translation>它的图标在时钟旁边，也可能收在那里的箭头里。</translation>
    </message>
    <message>
      <source>Open it again to bring the window back.</source>
      <translation>再次打开它即可找回窗口。</translation>
    </message>
    <message>
      <source>Phonedock is still running</source>
      <translation>Phonedock 仍在运行</translation>
    </message>
    <message>
      <source>Quit Phonedock?</source>
      <translation>退出 Phonedock？</translation>
    </message>
    <message>
      <source>AI apps stay connected to your phones. You get no notifications, and anything that needs your approval is refused.</source>
      <translation>AI 应用会保持与手机的连接。你不会再收到通知，需要你批准的操作都会被拒绝。</translation>
    </message>
    <message>
      <source>Pause all and quit</source>
      <translation>全部暂停并退出</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>Phones</source>
      <translation>手机</translation>
    </message>
    <message>
      <source>Add a phone</source>
      <translation>添加手机</translation>
    </message>
    <message>
      <source>Phonedock demo</source>
      <translation>Phonedock 演示</translation>
    </message>
    <message>
      <source>Pause all</source>
      <translation>全部暂停</translation>
    </message>
    <message>
      <source>Open Phonedock</source>
      <translation>打开 Phonedock</translation>
    </message>
    <message>
      <source>{count} more…</source>
      <translation>还有 {count} 台…</translation>
    </message>
    <message>
      <source>Copied</source>
      <translation>已复制</translation>
    </message>
    <message>
      <source>{time} left</source>
      <translation>剩余 {time}</translation>
    </message>
    <message>
      <source>Waiting for Allow</source>
      <translation>等待允许</translation>
    </message>
    <message>
      <source>Ready</source>
      <translation>就绪</translation>
    </message>
    <message>
      <source>In use</source>
      <translation>使用中</translation>
    </message>
    <message>
      <source>Offline</source>
      <translation>离线</translation>
    </message>
    <message>
      <source>Needs attention</source>
      <translation>需要处理</translation>
    </message>
    <message>
      <source>Paused</source>
      <translation>已暂停</translation>
    </message>
    <message>
      <source>Needs repair</source>
      <translation>需要修复</translation>
    </message>
    <message>
      <source>Waiting for you</source>
      <translation>等你处理</translation>
    </message>
    <message>
      <source>No phone in reach</source>
      <translation>没有可连接的手机</translation>
    </message>
    <message>
      <source>No phones yet</source>
      <translation>还没有手机</translation>
    </message>
    <message>
      <source>MCP server</source>
      <translation>MCP 服务器</translation>
    </message>
    <message>
      <source>Full access</source>
      <translation>完全访问</translation>
    </message>
    <message>
      <source>Ask before changes</source>
      <translation>更改前询问</translation>
    </message>
    <message>
      <source>Look only</source>
      <translation>只能查看</translation>
    </message>
    <message>
      <source>1 tool</source>
      <translation>1 个工具</translation>
    </message>
    <message>
      <source>{count} tools</source>
      <translation>{count} 个工具</translation>
    </message>
    <message>
      <source>{path} is not laid out as {app} expects: it needs a “{key}” section of named servers.</source>
      <translation>{path} 的结构不符合 {app} 的要求：需要一个列出各服务器的“{key}”部分。</translation>
    </message>
    <message>
      <source>Open the file and correct it, or move it away to start afresh.</source>
      <translation>请打开文件改正，或把它移走后重新开始。</translation>
    </message>
    <message>
      <source>{path} is written in a way that Phonedock cannot change safely, so it was left as it is.</source>
      <translation>Phonedock 无法安全地修改 {path} 的这种写法，因此没有改动它。</translation>
    </message>
    <message>
      <source>Open the file and make the change yourself.</source>
      <translation>请打开文件自行修改。</translation>
    </message>
    <message>
      <source>{path} is not saved as UTF-8 (see line {line}), which {app} needs.</source>
      <translation>{path} 没有保存为 {app} 所需的 UTF-8 编码（见第 {line} 行）。</translation>
    </message>
    <message>
      <source>Open the file in a text editor and save it again with the encoding UTF-8.</source>
      <translation>请用文本编辑器打开文件，以 UTF-8 编码重新保存。</translation>
    </message>
    <message>
      <source>{path} is nested too deeply, or holds a number or date that cannot be read.</source>
      <translation>{path} 嵌套过深，或含有无法读取的数字或日期。</translation>
    </message>
    <message>
      <source>{path} is not an ordinary file.</source>
      <translation>{path} 不是普通文件。</translation>
    </message>
    <message>
      <source>Move it away, or choose another file.</source>
      <translation>请把它移走，或选择其他文件。</translation>
    </message>
    <message>
      <source>{path} is larger than {limit} MB, the most that Phonedock edits.</source>
      <translation>{path} 超过了 Phonedock 能编辑的上限 {limit} MB。</translation>
    </message>
    <message>
      <source>{path} could not be read: {reason}.</source>
      <translation>无法读取 {path}：{reason}。</translation>
    </message>
    <message>
      <source>Check that you may open the file, then try again.</source>
      <translation>请确认你有权打开该文件，然后重试。</translation>
    </message>
    <message>
      <source>{path} cannot be read: line {line} has a character that does not belong there ({character}).</source>
      <translation>无法读取 {path}：第 {line} 行有一个不该出现的字符（{character}）。</translation>
    </message>
    <message>
      <source>Open the file, and type that line again in plain characters.</source>
      <translation>请打开文件，用半角字符重新输入那一行。</translation>
    </message>
    <message>
      <source>{path} cannot be read: a comma seems to be missing at or just before line {line}.</source>
      <translation>无法读取 {path}：第 {line} 行或其前面似乎少了一个逗号。</translation>
    </message>
    <message>
      <source>Open the file, correct it and try again.</source>
      <translation>请打开文件，改正后重试。</translation>
    </message>
    <message>
      <source>{path} has a comma too many at or just before line {line}, which {app} cannot read.</source>
      <translation>{path} 的第 {line} 行或其前面多了一个逗号，{app} 无法读取。</translation>
    </message>
    <message>
      <source>Open the file, remove that comma and try again.</source>
      <translation>请打开文件，删除那个逗号后重试。</translation>
    </message>
    <message>
      <source>{path} has a comment on line {line} that {app} cannot read.</source>
      <translation>{path} 的第 {line} 行有 {app} 无法读取的注释。</translation>
    </message>
    <message>
      <source>Open the file, remove the comment and try again.</source>
      <translation>请打开文件，删除注释后重试。</translation>
    </message>
    <message>
      <source>{path} ends too early, on line {line}: a closing bracket is missing.</source>
      <translation>{path} 在第 {line} 行提前结束了：缺少右括号。</translation>
    </message>
    <message>
      <source>{path} cannot be read: line {line} has a mistake, such as a stray quote, tab or backslash.</source>
      <translation>无法读取 {path}：第 {line} 行有错误，例如多余的引号、制表符或反斜杠。</translation>
    </message>
    <message>
      <source>{path} could not be changed: {reason}.</source>
      <translation>无法修改 {path}：{reason}。</translation>
    </message>
    <message>
      <source>Close {app}, check that the disk has room and that you may change the file, then try again.</source>
      <translation>请关闭 {app}，确认磁盘有空间且你有权修改该文件，然后重试。</translation>
    </message>
    <message>
      <source>{path} is read-only, so it was left as it is.</source>
      <translation>{path} 是只读的，因此没有改动它。</translation>
    </message>
    <message>
      <source>Make it writable and try again, or make the change yourself.</source>
      <translation>请把它改为可写后重试，或自行修改。</translation>
    </message>
    <message>
      <source>{path} has a second name (a hard link) that would miss the change, so it was left as it is.</source>
      <translation>{path} 还有另一个名称（硬链接），修改不会同步过去，因此没有改动它。</translation>
    </message>
    <message>
      <source>Use a symbolic link instead and try again, or make the change yourself.</source>
      <translation>请改用符号链接后重试，或自行修改。</translation>
    </message>
    <message>
      <source>{app} is busy writing {path}, so nothing was changed.</source>
      <translation>{app} 正在写入 {path}，因此没有做任何修改。</translation>
    </message>
    <message>
      <source>Wait a moment or close {app}, then try again.</source>
      <translation>请稍等片刻或关闭 {app}，然后重试。</translation>
    </message>
  </context>
</TS>
