# Internal addresses. Case is ignored.

ip:
  - '\b(?:10\.\d{1,3}|192\.168|172\.(?:1[6-9]|2\d|3[01])|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.\d{1,3}\.\d{1,3}\b'
  - '\bfd[0-9a-f]{2}(?:::?[0-9a-f]{1,4}){2,7}\b'
# Round numbers in the first subnets, networks, and the defaults of routers, Docker, Kubernetes and emulators.
textbook_ip:
  - '(?:10\.(?:0\.[0-3]|[12]\.[01]|10\.(?:0|10))|172\.(?:1[6-9]|20|31)\.[01]|192\.168\.(?:2|10|100)|100\.64\.0)\.(?:\d|1[0-5]|\d0|10[0-5]|200|25[45])'
  - '(?:192\.168\.(?:[01]|33|49|56|65|99|122)|10\.(?:0\.0|96\.0|244\.\d|4[23]\.0|8\.0)|172\.17\.0)\.\d+'
  - '.*\.(?:0|255)|10\.1\.2\.3|10\.20\.30\.40|100\.100\.100\.[12]00|fd00:.*|fd12:3456:.*'
network: '/(?:[12]?\d|4\d|5\d|64)\b|\.\d'
version: '(?:\d\.|==|>=|version\W{0,3}|версия |版本)$'

label: '[a-z0-9][a-z0-9-]*'
zone: 'internal|intranet|intra|corp|lan|local|localdomain'
public: 'com|net|org|io|co|dev|cloud|tech|ai|ru|su|cn|de|uk|eu|us'
host: '(?:@@label@@\.)+@@zone@@(?:-?[a-z0-9]+)*(?:\.@@label@@)*'
internal: '.*\.@@zone@@|.*\.@@zone@@\.(?:@@label@@\.)+@@public@@'
generic:
  - 'my|your|our|the|some|app|apps|application|api|web|www|db|database|host|hostname|server|service|services|svc|backend|frontend|gateway|proxy|cache|queue|auth|admin|mail|smtp|dns|ldap|ad|dc'
  - 'dev|test|staging|stage|prod|production|primary|replica|master|main|node|worker|site|project|name|domain|company|org|team|cluster|private|registry|git|ci|docs|wiki|vpn|nas|router|printer|home|device'
  - 'users?|orders?|payments?|inventory|metrics|monitoring|logs|storage|blue|green|old|new|foo|bar|target|victim|lab|[a-c1-3]'
  - 'postgres|mysql|redis|mongo|kafka|rabbitmq|elasticsearch|vault|consul|grafana|prometheus|loki|tempo|jaeger|otel|collector|jenkins|gitlab|argocd|keycloak|minio|nginx|traefik|raspberrypi|homeassistant'
textbook_host:
  - '(?:(?:@@generic@@|@@zone@@)[.-]?)+(?:\.@@public@@)?'
  - '(?:.*[.-])?(?:example|contoso|fabrikam|acme|(?:my|your)-?(?:company|corp|org|domain|app)|company)[.-].*'
  - '(?:.*\.)?(?:cluster\.local|clusterset\.local|(?:docker|containers|minikube|lima|orb|google|k3d|railway|ec2|compute)\.(?:internal|local)|localhost\.localdomain)'
  - '(?:com|org|net|io|java|jdk|sun|android|androidx)\..*'
# NUL stands for the host.
used_as_host:
  - '(?://|@)\x00|\x00:\d{2,5}\b'
  - '(?:host(?:name)?|server|endpoint|url|domain|\b(?:ssh|ping|curl|dig|nslookup|connect to|runs on|lives on|at)|-h|сервер[а-я]*|хост[а-я]*|адрес[а-я]*)[\s:="''`]{1,5}\x00'
  - '(?:服务器|主机|地址|连接|访问|登录)[^\x00]{0,6}\x00'
machine: '.*\.(?:corp|lan|intranet|intra)|.*\.@@zone@@\..+\.@@public@@|.*(?:\d|-).*\..+\.(?:internal|local)|.*\d\d\.(?:internal|local)|(?:@@generic@@)\..+\.(?:internal|local)'
