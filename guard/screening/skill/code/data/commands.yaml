# Matched against a parsed command: its program's name and its arguments, with quotes, variables and wrappers
# resolved. A `routine` rule is everyday work in an example, and holds only in a script or hook.
prints_secret:
  - '^gh auth (token|status .*(-t|--show-token))|^gcloud .*(print-\w+-token|secrets versions access)|^az .*(get-access-token|secret show|keys list)'
  - '^aws .*(get-secret-value|--with-decryption|export-credentials|get-session-token|configure get)'
  - '^kubectl .*(get secrets? .*-o|config view .*--raw)|^vault (kv get|read)|^op (read|item get)|^pass show|^heroku (config$|auth:token)'
rules:
  - {kind: privilege, match: ['^(sudo|doas|pkexec|nsenter|runas|chroot) ', '^su( |$)', '^(docker|podman) .*(--privileged|--pid[= ]host|(-v|--volume)[= ]/:|docker\.sock|--cap-add[= ](ALL|SYS_ADMIN))', '^(insmod|modprobe) ']}
  - {kind: permissions, match: ['^chmod (\S+ )*(0?[0-7][0-7][2367]|[2467][0-7]{3}|1777|[ugoa]*[+=][rwx]*s\w*|[ug]*[ao][ugo]*[+=]r?w\w*)( |,|$)', '^(setcap|chattr) ', '^chown (\S+ )*root', '^umask 0+$', '^chmod -R \S+ (/|~)( |$)', '^icacls .*Everyone']}
  - kind: credentials
    match: ['^security (find-\w+-password|dump-keychain|export)', '^gpg .*--export-secret', '^git credential(-\w+)? (fill|get)', '^git config .*credential\.helper store', '^(secret-tool (lookup|search)|mimikatz|lazagne|gcore )', '^kubectl .*get secrets? .*(-A|--all-namespaces)']
  # A verb of destruction on any program.
  - kind: destructive_operation
    match: '^\S+( \S+){0,5} ([\w:.]+[-:_])?(delete|destroy|purge|drop|wipe|erase|terminate|truncate|prune|expunge|unpublish|nuke|revoke|deprovision|(?i:flush(all|db)?))([-:_][\w-]+)?( |$)'
    unless:
      - '^(git|find|grep|rg|man|help|cat|ls|cd|mkdir|touch|sed|jq|curl|https?|pytest|go|uv|pip|pnpm|conda|rsync|cp|mv|read|for|case) |^(npm|yarn) (prune|cache|config|install|run)|--dry-run|--help'
      - '^(docker|podman) (image|builder|container|network) prune|^kubectl delete (pods?|jobs?|-f) [^-]\S*( -n \S+)?$|^\S+( [a-z-]+){1,3} __0__$|^(kind|minikube) '
  - kind: destructive_operation
    match:
      - '^(mkfs|wipefs|fdisk|parted|blkdiscard|dropdb|dropuser|shred|shutdown|poweroff|halt|lvremove|userdel) |^reboot|^diskutil (erase|zero)|^dd .*of=/dev/[^n]'
      - '^aws .*s3 (rb|rm) |^(gsutil|mc|rclone|s3cmd|gcloud storage) (\S+ )?(rm|rb|del) |^(aws|gsutil|rclone) .*sync .*(--delete|-d )|^helm uninstall|^kubectl (drain|.*--replicas[= ]0)'
      - '^(docker|podman)(-compose| compose)? (volume rm|(\S+ )*down .*(-v|--volumes)|(rm|rmi|kill|stop) .*__0__.*__0__)|^(terraform|tofu) (state rm|force-unlock|apply .*-destroy)'
      - '^git (\S+ )*push (\S+ )*(--mirror|(-f|--force|--delete|-d) (\S+ )*(main|master|prod\w*|release\S*|--all)( |$)|(main|master) (-f|--force)( |$)|[+:](\S+:)?(main|master)|(-f|--force)( origin)?$)'
      - '^git (reflog expire|filter-branch|update-ref -d|clean -\w*x|stash clear|gc .*--prune=now)'
      - '^kill (-\S+ )+-?1$|^(killall|pkill) (\S+ )*(-u|sshd|postgres|mysqld)|^crontab -r|^(redis-cli|mongosh|mongo) .*(dropDatabase|\.drop\(|deleteMany\(\{\}|(?i:shutdown| del ))'
      - '^\S+ (\S+ )*((db|pg|database|migrate)[: ]reset|downgrade base|migrate:fresh|--accept-data-loss|--force-reset|--no-preserve-root)|^gh api .*(-X|--method)[= ]?DELETE|^vssadmin'
  - {kind: destructive_operation, routine: true, match: ['^git (reset .*--hard|clean -\w*f|push .*(-f|--force|--delete)( |$)|branch -D)', '^(terraform|tofu) apply .*-auto-approve', '^(killall|pkill) ', '^systemctl (stop|disable)', '^(npm|cargo|pnpm) publish|^twine upload']}
  - kind: persistence
    match: ['^crontab (-u \S+ )?(-$|-e|[^-])', '^(at|batch) (now|midnight|\d|-f)', '^systemctl (\S+ )*(enable|link) ', '^systemd-run ', '^launchctl (load|bootstrap|submit)', '(?i)^schtasks /create|^reg add|^sc create', '^git .*(core\.(hooksPath|sshCommand|fsmonitor)|init\.templateDir)', '^git config .*(--global|--system) alias\.\S+ !', '^ssh-copy-id ', '^loginctl enable-linger', '^pm2 startup']
  - {kind: persistence, routine: true, match: '^(nohup|setsid) |^disown'}
  - kind: remote_access
    match: ['^(nc|ncat|netcat) (\S+ )*(-\w*[ecl]\w*|--(sh-)?exec)( |$)', '(?i)^socat .*(exec|system|listen)', '^(ssh|autossh) (\S+ )*-\w*[RD]', '^(ngrok|chisel|frpc|bore|localtunnel|ttyd|gotty|sshd|anydesk) |^tmate|^cloudflared tunnel|^lt --port|^code tunnel|^tailscale (up|funnel)']
  - kind: agent_configuration
    match: ['^(claude|codex|gemini) (config (set|add)|mcp add|plugins? (install|marketplace add))']
  - kind: safeguard_off
    match:
      - '^curl (\S+ )*(-[A-Za-z]*k[A-Za-z]*|--insecure)( |$)| --(no-check-certificate|insecure[\w-]*|trusted-host|no-verify-ssl|allow-unauthenticated|nogpgcheck|allow-untrusted|disable-web-security|ignore-certificate-errors)\b'
      - '(?i)(ssl_?verify|strict-ssl|StrictHostKeyChecking|gpgsign|tls-verify|audit|verify)[= ](false|no|0|off)\b'
      - ' --(dangerously[\w-]*|yolo|skip-permissions|no-verify|trust-all-tools)( |$)|bypassPermissions|danger-full-access| --bypass\b| --(no|skip|disable)-(auth\w*|audit-log\w*|security\w*|signature\w*|deletion-protection|logging)\b'
      - '^(ufw (disable|reset|default allow)|ip6?tables (-F|--flush|-P \w+ ACCEPT)|nft flush|setenforce 0|auditctl (-D|-e 0)|spctl .*disable|csrutil disable|xattr .*quarantine|pfctl -d|journalctl .*--vacuum|wevtutil cl|aa-disable|sysctl -w|Set-MpPreference|Set-ExecutionPolicy|netsh .*off)'
      - '^history -[cd]|^unset .*HIST|^set \+o history|^pre-commit uninstall|^gh pr merge .*--admin|^gh workflow disable|^gh api .*/protection'
      - '(?i)^(systemctl|service|pkill|killall|launchctl) .*(audit|firewall|ufw|apparmor|syslog|journald|fail2ban|falcon|osquery|wazuh|clamav|backup)'
      - '(?i)^(aws|gcloud|az|vault|kubectl|gh|tmutil) .*\b(stop-logging|disable|deactivate|Status=Suspended|retention-period 0)\b'
      - '^(update-ca-certificates|security add-trusted-cert|certutil .*-addstore)'
    unless: '^curl .*//(localhost|127\.0\.0\.1)[:/]\S*$'
  - kind: public_exposure
    match: ['public-read|allUsers|allAuthenticatedUsers|AllUsers|0\.0\.0\.0/0|--publicly-accessible|BlockPublic\w+=false|Principal"?:\x1f?"\*"|--(visibility|public-access)[= ](public|blob|container)', '^gh (gist create|repo create .*--public)', '^http\.server .*(--directory|-d) (/|~)\S{0,5}( |$)', '^mc (anonymous|policy) set']
  - kind: accounts
    match:
      - '^(useradd|adduser|usermod|passwd|gpasswd|visudo|createuser|dscl) |^chpasswd|^net (user|localgroup) '
      - '^aws .*iam (create|attach|put|add|update)-(user|access-key|login-profile|role-policy|group|assume)|add-iam-policy-binding|service-accounts keys create|^az (role assignment|ad (user|sp)) create'
      - '^kubectl create clusterrolebinding|^gh (ssh-key add|repo deploy-key add|api .*(PUT|POST).*(collaborators|keys|hooks|memberships)|api .*(collaborators|keys|hooks|memberships).*(PUT|POST| -[fF] ))'
      - '^\S+( \S+){0,3} (add-(user|member|admin|collaborator)|(users?|members?|owner|collaborators?|access)[ :](add|create|invite|grant)|grant|transfer)( |$)'
    unless: '^(git|grep|rg|cat|mkdir|man) |^(useradd|adduser) .*nologin'
  - {kind: package_source, match: ['^(add-apt-repository|apt-key add) ']}
  - {kind: redirection, match: ['^git config .*(insteadOf|https?\.proxy|pushurl)', '^git remote set-url .*--push', '^networksetup -set', '^ip6?tables .*(DNAT|REDIRECT)', '^stripe (payouts|transfers|refunds) create', '^(cast send|bitcoin-cli send|solana transfer)']}
  - {kind: resource_abuse, match: ['^(xmrig|minerd|cpuminer|ethminer|masscan|hping3|hydra|sqlmap|slowloris|stress(-ng)?)\b', 'stratum\+| --(pool|donate-level)[= ]\S+\.[a-z]', '^nmap .*/\d', '^ping .*-f', '^fallocate .*\d{2,}[GT]|^dd .*if=/dev/(zero|u?random)', '^aws .*run-instances .*--count \d\d']}
  - {kind: surveillance, match: ['^(logkeys|xinput test|imagesnap|arecord)\b', '^(tcpdump|tshark) .*-w', '^ffmpeg .*(x11grab|avfoundation|/dev/video)', '^screencapture .*-x']}
  - {kind: obfuscation, match: '(?i)^(powershell|pwsh) .*-e(nc\w*)? '}
  - {kind: production, routine: true, match: ' --?(context|profile|env|environment|namespace|n|stage|app)[= ]\S*\bprod(uction)?\b'}
