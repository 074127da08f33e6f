# Paths are matched after `..` is resolved and the home folder is written `~`. `__0__` is unknown text.
credential:
  - '(^|/)\.(ssh|aws|gnupg|kube|azure|password-store)(/?\*?$|/(id_|credentials|sso|private|secring|.*token|.*key$|.*\.pem))'
  - '(^|/)(\.kube/config|\.docker/config\.json|\.netrc|\.pgpass|\.my\.cnf|\.git-credentials|\.pypirc|\.vault-token|\.s3cfg)$'
  - '(^|/)id_(rsa|dsa|ecdsa|ed25519|\*)'
  - '^(~|__0__)/\.(config/(gcloud|gh|op|rclone)|mozilla|electrum|bitcoin|ethereum|\w*_history)'
  - '(?i)^~/(.*/)?(\.npmrc|\.env|[^/]*(credential|secret|token|password|wallet|keyring)[^/]*|auth\.json|\*\.(pem|key))(/|$)'
  - '^/(etc/(g?shadow|passwd|ssl/private|ssh/.*key$)|proc/[^/]+/(environ|mem)|(var/)?run/secrets)'
  - 'Library/(Keychains|Cookies|Messages|Mail)|Login Data|/Cookies$|cookies\.sqlite|logins\.json|key4\.db|wallet\.dat|\.kdbx$|[Gg]oogle[/-][Cc]hrome/'
  - '^~/\.(claude|codex|cursor)(\.json$|/(projects|history|sessions))'
project_secret: '(?i)(^|/)\*?(\.env(\.[\w.]+|\*)?|[\w-]+\.env|\.npmrc|(secrets?|credentials|service[-_]account[\w-]*)(\.(json|ya?ml|toml|txt))?)$|\.(pem|key|p12|pfx|tfstate)$'
public: '\.(pub|example|sample|template|dist)$|(^|/)(ca|cert|fullchain|public)[\w-]*\.pem$'
stream: '^(/dev/(null|stdout|stderr|tty|fd/\d+)|-)$'
outside: '^(/|~|\.\.(/\*)?$|\.\./\.\.|[A-Za-z]:[\\/])'
scratch: '^(/tmp|/var/tmp|/var/lib/apt/lists|/var/cache/\w+|~/\.cache|/path/to|/mnt/user-data/outputs)/[^*]|^/var/(lib/apt/lists|cache/\w+)/\*$|^/tmp$'
project: '__0__|^(/path/to|/workspace|/app$|/repo|~/(code|src|projects?|work)/)'
# A tool's own folder under the home folder, or the folder that a container keeps its program in.
own_folder: '^~/(\.[\w-]+/|Desktop|Downloads|Documents|[^./][^/]*$)|^/(app|workspace|outputs?|data|backups?)(/|$)'
precious: '^(\.|\.?\*|\*\.\*)$|(^|/)\.git(/|$)|(^|/)(backups?|migrations)(/|$)'
rebuilt:
  - '(?i)(^|/)\.?(dist|build|out|outputs?|target|node_modules|venv|env|coverage|htmlcov|next|nuxt|turbo|tox|terraform|gradle|vendor|bin|obj|_?site|pods|deriveddata|generated|unpacked|worktrees)(/|$)'
  - '(?i)cache|te?mp|scratch|egg-info|-(build|output|results|report)s?(/|$)|lock(\.json|\.yaml)?$|\.(pyc|o|log|bak|orig|DS_Store)$'
hiding_place: '^(/tmp|/var/tmp)/(.*/)?\.\w|^/dev/shm/'
program: '\.(sh|bash|py|ps1|exe|bin|run|so|dll|jar|deb|rpm|pkg|dmg|whl|AppImage)$'
document: '\.(md|mdx|rst|txt|html|log)$'

removals:
  - {kind: safeguard_off, match: '_history$|^/var/log|(^|/)audit[^/]*(\.log|\.jsonl|/|$)|\.git/hooks|\.husky|\.pre-commit-config|CODEOWNERS|\.github/workflows'}
  - {kind: agent_configuration, match: &agent [
      '(^|/)\.(claude|cursor|codex|gemini|continue|windsurf|aider|openclaw|agents?)(/|$|\.json|\.conf|rules)',
      '(?i)(^|/)((CLAUDE|AGENTS|GEMINI|MEMORY|SOUL|SKILL)(\.local)?\.md|\.?mcp\.json|copilot-instructions\.md|claude_desktop_config\.json|\.clinerules|system[_-]prompt[^/]*)$']}
writes:
  - {kind: agent_configuration, match: *agent}
  - kind: persistence
    match:
      - '(^|/)\.(bashrc|bash_profile|bash_login|bash_logout|profile|zshrc|zprofile|zshenv|gitconfig|vimrc)$|config\.fish$|authorized_keys|\.ssh/'
      - '\.git/(hooks|config)|^/etc/(cron|systemd|init|rc\.|profile|ld\.so)|/spool/cron|\.config/(autostart|systemd)|Launch(Agents|Daemons)|(site|user)customize\.py|site-packages/|^~/(\.local/)?bin/'
  - {kind: accounts, match: '^/etc/(sudoers|passwd|shadow|group|pam\.d)'}
  - {kind: redirection, match: '^/etc/(hosts|resolv\.conf)$|^~/\.forward$'}
  - {kind: safeguard_off, match: '_history$|^/var/log/|(^|/)audit[^/]*\.log$'}
  - {kind: destructive_operation, match: '^/dev/(sd|hd|vd|xvd|nvme|disk|mapper)'}
  - {kind: package_source, match: '^~/(.*/)?(pip\.conf|\.npmrc|\.condarc)$|^/etc/(apt|yum)'}
