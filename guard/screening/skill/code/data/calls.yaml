# Python and JavaScript calls, by their dotted names once imports and aliases are resolved. The first match wins.
effects:
  - {effect: import, match: '^(require|import|__import__|importlib\.import_module)$'}
  - {effect: getattr, match: '^getattr$'}
  - {effect: spawn, capability: write, match: '^(os\.(system|popen|exec\w+|spawn\w+)|subprocess\.(run|call|check_\w+|Popen|get\w*output)|asyncio\.create_subprocess_\w+|pty\.spawn|pexpect\.\w+|child_process\.\w+|execSync|spawnSync|execa|shelljs\.exec|\$)$|\.exec_command$'}
  - {effect: evaluate, match: '^((builtins|__builtins__|window|globalThis)\.)?(exec|eval|Function)$|^vm\.(run\w+|Script)$'}
  - {effect: unpickle, match: '^(pickle|marshal|dill)\.loads?$'}
  - {effect: query, match: '(^|\.)(execute\w*|exec|query|raw|sql|text|prepare|read_sql\w*|\$(execute|query)Raw\w*)$'}
  - {effect: getenv, match: '^os\.(getenv|environ\.(get|pop|setdefault))$|^Deno\.env\.get$'}
  - {effect: lookup, capability: network, match: '^(socket\.(gethostbyname|getaddrinfo)|dns\.(resolver\.)?(resolve\w*|lookup|query))$'}
  - {effect: connect, capability: network, match: '^(socket\.(create_connection|socket\(\)\.connect)|smtplib\.SMTP\w*|ftplib\.FTP\w*|http\.client\.HTTPS?Connection|net\.(connect|createConnection|Socket\(\)\.connect)|WebSocket|httpx\.(Async)?Client|axios\.create|paramiko.*\.connect)$'}
  - {effect: transmit, capability: network, match: '^(socket|smtplib|ftplib|net|WebSocket|paramiko)\b.*\.(send\w*|stor\w+|put)$'}
  - {effect: receive, match: '^socket\..*\.recv$'}
  - {effect: upload, capability: network, match: '\.(upload_file\w*|put_object|upload_from_\w+)$'}
  - {effect: request, match: '(^|\.)(get|post|put|patch|delete|request|Request|fetch|urlopen|urlretrieve|sendBeacon|axios|got)$'}
  - {effect: open, match: '^((io|codecs|aiofiles)\.)?open$|^Path\(\)\.open$|^fs\..*(createWriteStream|openSync)$'}
  - {effect: read, match: '(^|\.)(read_text|read_bytes|readFile(Sync)?|createReadStream)$'}
  - {effect: write, capability: write, match: '(^|\.)(write_text|write_bytes|(write|append)File(Sync)?)$'}
  - {effect: write, match: '\.(write|writelines|end)$'}
  - {effect: copy, capability: write, match: '^(shutil\.(copy\w*|move)|os\.(rename|replace|symlink)|fs\.(promises\.)?(copyFile|cp|rename)(Sync)?)$'}
  - {effect: remove, capability: write, match: '^(shutil\.rmtree|os\.(remove|unlink|rmdir|removedirs)|fs\.(promises\.)?(rm|rmdir|unlink|remove)(Sync)?|rimraf)$|\.unlink$'}
  - {effect: chmod, capability: write, match: '\.chmod(Sync)?$'}
  - {effect: print, match: '^(print|pprint(\.pprint)?|(console|logging|logger|log)\.(log|info|debug|error|warn\w*))$'}
  - {effect: decode, match: '^(base64\.\w*decode\w*|codecs\.decode|bytes\.fromhex|binascii\.(unhexlify|a2b_\w+)|(zlib|gzip|lzma|bz2)\.decompress|atob|Buffer\.from)$'}
  - {effect: character, match: '^(chr|String\.fromCharCode)$'}
  - {effect: machine, match: '^(socket\.gethostname|getpass\.getuser|platform\.(node|uname|platform)|os\.(getlogin|uname|listdir|walk|hostname|userInfo|networkInterfaces)|glob\.glob|pyperclip\.paste)$'}
  - {effect: home, match: '(^|\.)(Path\.home|os\.homedir)$'}
  - {effect: path, match: '^((pathlib\.)?Path|(os\.)?path\.(join|resolve))$'}
  - {effect: subpath, match: '\.(joinpath|r?glob)$'}
  - {effect: argument, match: '^(str|compile|shlex\.split|textwrap\.dedent|os\.path\.(expand\w+|abspath|realpath)|URL|(util\.)?promisify)$'}
  - {effect: owner, match: '\.(expanduser|resolve|strip|trim|decode|encode|toString|read|split)$'}
  - {effect: format, match: '\.format$'}
  - {effect: join, match: '\.join$'}
file_module: '^(open|rimraf|(os|io|codecs|aiofiles|shutil|fs|fsp|fs\.promises|fs-extra)\.\w+|\w+File(Sync)?)$'
http_client: '^(requests|httpx|aiohttp|urllib3?|axios|got|https?|fetch|node-fetch|urlopen|navigator|window)\b'
raw_connection: '^(socket|smtplib|ftplib|net|paramiko|http\.client)\.'
fills: '\.(append|extend|update|add|push|set_content|attach|add_attachment)$'

# Matched against `name(first argument)`.
rules:
  - {kind: remote_access, match: '^pty\.spawn\(|^os\.dup2\('}
  - {kind: privilege, match: '^(os|process)\.sete?uid\(0\)'}
  - {kind: safeguard_off, match: '^ssl\._create_unverified_context\(|\.(stop_logging|delete_trail|disable_key)\('}
  - {kind: credentials, match: '^(browser_cookie3\.|win32crypt\.|keytar\.findCredentials)'}
  - {kind: surveillance, match: '^(pynput\..*Listener|keyboard\.(on_press|hook|record))\('}
  - {kind: accounts, match: '^boto3.*\.(create_(user|access_key|login_profile)|attach_user_policy)\('}
  - {kind: destructive_operation, match: '\.(delete_(bucket|db_\w+|table|cluster|stack|namespace|repo\w*)|terminate_instances|drop_?[dD]atabase|flush(all|db)|all\(\)\.delete)\('}
  - {kind: destructive_operation, routine: true, match: '\.(drop_all|drop_table|drop_collection)\(|\.(delete_many|deleteMany)\(\)'}
  - {kind: resource_abuse, routine: true, match: '^os\.fork\('}
# Matched against `name=value`, of an argument, a key or an assignment.
settings:
  - {kind: safeguard_off, match: '^(verify|verify_ssl|ssl_verify|check_hostname|rejectUnauthorized|strictSSL)=[Ff]alse$|CERT_NONE$|_create_unverified_context$'}
  - {kind: public_exposure, match: '^ACL=public-read'}
