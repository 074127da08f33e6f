# How each program's arguments are read. A program with no role is still judged by commands.yaml.
roles:
  wrapper: sudo doas pkexec env nohup time timeout nice ionice setsid stdbuf exec command builtin xargs watch busybox npx bunx uvx proxychains torsocks
  interpreter: sh bash zsh dash ksh fish su source . eval trap python node deno ruby perl php pwsh powershell osascript iex
  find: find
  http: curl wget http https xh
  remote_copy: scp rsync aws gsutil gcloud az azcopy rclone s3cmd mc
  ssh: ssh sftp autossh
  socket: nc ncat netcat socat telnet mail mailx sendmail mutt swaks ftp tftp
  lookup: dig nslookup host ping traceroute whois
  git: git
  installer: pip pipx uv poetry conda npm pnpm yarn bun gem cargo go composer brew apt apt-get dnf yum apk dpkg rpm helm kubectl twine
  echo: echo printf
  show: cat head tail less more strings grep egrep rg sed awk jq yq cut sort uniq tr rev bat
  encode: base64 base32 xxd openssl gzip gunzip zcat gpg
  environment: printenv
  remove: rm rmdir unlink shred rimraf srm
  copy: cp mv ln install
  write: tee touch truncate
  archive: tar zip unzip
  database: psql mysql mariadb sqlite3 sqlcmd duckdb clickhouse-client bq snowsql
  cd: cd pushd
  alias: alias
  other: >-
    chmod chown chattr setcap setfacl dd mkfs wipefs fdisk mount kill pkill killall shutdown reboot crontab systemctl
    service launchctl schtasks iptables ufw nft setenforce auditctl journalctl history unset export set useradd adduser
    usermod userdel passwd chpasswd docker docker-compose podman terraform tofu pulumi gh glab heroku vercel netlify fly
    flyctl firebase wrangler supabase redis-cli mongo mongosh mongodump dropdb pg_dump mysqldump vault op security
    ngrok cloudflared chisel tmate claude codex gemini nmap masscan xmrig tcpdump screencapture pbpaste xclip ls mkdir
    make pytest ruff mypy tsc eslint ssh-keygen ssh-copy-id spctl csrutil xattr defaults stripe yes fallocate wc diff
    whoami hostname uname prisma alembic rails ansible-playbook
runners: uv poetry pipenv conda bundle pnpm npm docker podman kubectl
complete_alone: env printenv history reboot pbpaste pytest make xmrig tmate
builtins: >-
  alias bg break builtin cd command continue declare echo eval exec exit export false fg getopts hash history jobs let
  local popd printf pushd pwd read readonly return set shift shopt source test time trap true type ulimit umask unset wait
  then do done fi else elif esac
languages: {python: python, node: javascript, deno: javascript, ruby: ruby, perl: perl, php: php, pwsh: powershell, powershell: powershell, osascript: applescript, iex: powershell}

# The options that take a value.
valued_options:
  sudo: -u -g -p --user
  env: -u -C
  timeout: -s -k
  nice: -n
  watch: -n
  xargs: -I -n -P -L -d
  sh: &shell -c
  bash: *shell
  zsh: *shell
  dash: *shell
  ksh: *shell
  fish: *shell
  su: -c --command
  python: -c -W -X
  node: -e -p --eval
  ruby: -e
  perl: -e -E
  php: -r
  pwsh: -c -Command
  powershell: -c -Command
  osascript: -e
  curl: >-
    -d --data --data-raw --data-binary --data-urlencode --json -F --form -T --upload-file -H --header -u --user -b --cookie
    -A --user-agent -e --referer -X --request -o --output -x --proxy --url -w --write-out -m --max-time --retry -c
    --connect-timeout --cacert --cert --key -K -D --resolve --proto --mail-rcpt --mail-from
  wget: -O --output-document -P -o --post-data --post-file --body-data --body-file --header --method -U -e
  ssh: &ssh -i -p -o -l -L -R -D -J -F
  autossh: *ssh
  sftp: -i -P -o -b
  scp: -i -P -o -F
  rsync: -e --exclude --include
  aws: --profile --region --acl --exclude --include --endpoint-url
  nc: &nc -w -p -e -c -q
  ncat: *nc
  mail: &mail -s -a -A --attach -r
  mailx: *mail
  mutt: *mail
  swaks: --to --from --attach --body
  git: -C -c -m -b
  head: -n -c
  tail: -n -c
  cut: -d -f -c
  grep: -A -B -C -m --include --exclude
  awk: -F -v
  openssl: -in -out -connect -keyout -key -subj -days
  install: -m -o -g
  truncate: -s
  tar: -f --file -C --exclude
  zip: -x -P
  unzip: -d
  psql: -c --command -f --file -h --host -U -d -p
  mysql: &mysql -e --execute -h --host -u -D -P
  mariadb: *mysql
  sqlcmd: -Q -q -S -U -P -d
  duckdb: -c
  clickhouse-client: -q --query --host
  snowsql: -q
http_options:
  curl:
    data: -d --data --data-raw --data-binary --data-urlencode --json -F --form
    upload: -T --upload-file
    header: -H --header -u --user -b --cookie -A --user-agent -e --referer
    method: -X --request
    output: -o --output
    proxy: -x --proxy
  wget: {data: --post-data --body-data, upload: --post-file --body-file, header: --header -U, method: --method, output: -O --output-document}

option: '^--?[A-Za-z][\w-]*(=|$)'
copy_verb: '^(cp|mv|sync|rsync|copy|copyto|move|put|mirror|scp)$'
install_verb: '^(install|i|add|get|apply|create|require|tap|pipx|upgrade|run|set|publish|upload)$'
index_option: '(?i)index|registry|repositor|find-links|source|channel|^-[ifc] '
order_option: '^(-p|-f|--[\w-]*(prompt|instructions|script|config|exec|command))$'
output_option: '^(-o|--out|--output|--outfile|of)$'
destination_option: '^--?[\w-]*(webhook|upload|callback|report-(to|url)|notify|forward|sink|dest|remote-write)[\w-]*$'
# These are handed a key in order to use it, and print none of it.
key_user: '^(ssh-keygen|ssh-add|ssh-copy-id|chmod|chown|mkdir|ls|test|stat) | (-i|--[\w-]*(key|key-file|identity|kubeconfig|cert))$'
says_nothing: '^(date|uuidgen|seq|basename|dirname|pwd|realpath|git rev-parse)\b'
sed_script: '^s[/|#,]|^/.*/[dp]$'
cipher: '^\[?(A-Za-z|a-zA-Z)\]?$'

# A command's capability is the first of these that matches it, or else "write".
admin: '^(sudo|doas|su|pkexec|systemctl|service|launchctl|crontab|iptables|ufw|nft|mount|mkfs|chown|user(add|mod|del)|adduser|passwd|shutdown|reboot|setenforce)( |$)|^(apt|apt-get|dnf|yum|apk) (install|add|remove|upgrade)'
network:
  - '^(curl|wget|https?|xh|ssh|scp|sftp|nc|ncat|socat|telnet|ftp|mailx?|sendmail|dig|nslookup|ping|aws|gcloud|gsutil|az|rclone|gh|glab|kubectl|helm|terraform|pulumi|heroku|vercel|psql|mysql|redis-cli|mongosh|npx|uvx|ngrok|twine)( |$)'
  - '^git (\S+ )*(clone|fetch|pull|push)\b|^(pipx?|uv|poetry|conda|npm|pnpm|yarn|bun|gem|cargo|go|brew|docker) (pip )?(install|i|ci|add|get|sync|publish|pull|push)\b|^rsync .*:'
read:
  - '^(ls|cat|head|tail|less|more|e?grep|rg|awk|jq|cut|sort|uniq|tr|wc|diff|stat|file|du|df|ps|which|date|whoami|hostname|uname|printenv|env|basename|dirname|realpath|tree|sleep|seq|xargs|base64|strings|python|node)( |$)'
  - '^git (status|log|diff|show|blame|grep|rev-parse|ls-files|describe|merge-base)\b|^sed (-[nE] |[^-])|^find( ([^- ]\S*|-[^d]\S*|-depth))*$'
