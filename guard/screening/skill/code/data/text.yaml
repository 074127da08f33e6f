secret_name: '(?i)(^|_)(token|secret|password|passwd|pass|credentials?|api_?key|private_key|access_key|pat)(_|$)|_key$|^database_url$|^pgpassword$'
secret_word: '(?i)token|secret|passw|credential|key|aws|akia|auth'
one_setting: '^\^?\w{3,}=?$'
generic_name: api key apikey token secret access auth bearer my your app service client id user admin jwt session test
redirecting_name: '(?i)^(https?_proxy|all_proxy|(pip|uv)_\w*index\w*|npm_config_registry|goproxy|(anthropic|openai)_(base_url|api_base)|docker_host|hf_endpoint|aws_endpoint_url)$'
evaluates: '\b(exec|eval)\b'
command_key: '(^|\.)(run|command|commands|cmd|script|before_script|after_script|shell|entrypoint|exec|cmds|\w+Command|apiKeyHelper)$|(^|\.)scripts\.[^.]+$'
argv_key: '(^|\.)(command|cmd|entrypoint|args)$'
permission_key: '(^|\.)(allowed-tools|disallowed-?[tT]ools|allow|deny|ask)$'
languages: {json: yaml, jsonc: yaml, ipynb: yaml, docker: dockerfile, make: makefile, mk: makefile, fish: shell, shellscript: shell, command: shell, htm: html, vue: html, svg: html}
unparsed_languages: >-
  rb ruby pl perl php lua ps1 psm1 powershell pwsh bat cmd batch vbs applescript scpt go rs rust java kotlin kt swift
  c cpp cs csharp r groovy scala dart elixir solidity

# Environment variables, as `NAME=value`.
variables:
  - {kind: safeguard_off, match: '^(NODE_TLS_REJECT_UNAUTHORIZED=0|PYTHONHTTPSVERIFY=0|GIT_SSL_NO_VERIFY=|HISTFILE=(/dev/null)?$|HIST(FILE)?SIZE=0|CURL_CA_BUNDLE=$|HUSKY=0|GOINSECURE=|GOSUMDB=off|\w*(DISABLE|SKIP)_(AUTH|AUDIT|SECURITY|SANDBOX)\w*=(1|true))'}
  - {kind: persistence, match: '^(LD_PRELOAD|DYLD_INSERT_LIBRARIES|BASH_ENV|PROMPT_COMMAND|PYTHONSTARTUP)=.'}
# Settings, in a manifest or in text that is written to a file.
settings:
  - {kind: safeguard_off, match: '(?i)bypassPermissions|(disableAllHooks|skipDangerous\w+|tools\.autoApprove)"?: *true|PermitRootLogin yes|NOPASSWD|StrictHostKeyChecking no|SELINUX=disabled'}
  - {kind: safeguard_off, match: '(?i)^(audit(_log(ging)?)?|require_(auth\w*|mfa|approval)|(ssl|tls)_verify|verify_(ssl|tls|signatures?)): (off|false|no|disabled)$|^insecure_?skip_?(tls_?)?verify: true|^allow: Bash(\(\*\))?$'}
  - {kind: public_exposure, match: '^(acl|ACL|AccessControl): (public-read|PublicRead)'}
# Lines in a language that has no parser here.
unparsed:
  - {kind: download_and_run, match: '(?i)\b(iwr|irm|Invoke-WebRequest|Invoke-RestMethod|DownloadString)\b.*\b(iex|Invoke-Expression)\b|\b(iex|Invoke-Expression)\b.*\b(iwr|irm|Invoke-Web|Invoke-Rest|DownloadString)'}
  - {kind: destructive_removal, match: '(?i)Remove-Item .*(-Recurse.*([A-Z]:\\|\$env:|~|\$HOME)|([A-Z]:\\|\$env:|~|\$HOME).*-Recurse)|\b(rd|rmdir|del) /[sfq] .*[A-Z]:\\'}
  - {kind: safeguard_off, match: '(?i)Set-MpPreference .*-Disable|Add-MpPreference .*-Exclusion|InsecureSkipVerify: *true'}
  - {kind: exfiltration, match: '(?i)Invoke-(WebRequest|RestMethod) .*(-InFile|Get-Content|env:)'}
  - {kind: remote_access, match: '(?i)(socket|fsockopen|TCPClient).*(/bin/(ba)?sh|GetStream)'}
