# Services that only a key's owner can read back from, and the main sources of code. Hosts where anyone
# can open a letterbox (paste sites, chat hooks, storage buckets) are left out on purpose.
known: >-
  github.com api.github.com raw.githubusercontent.com codeload.github.com gitlab.com bitbucket.org
  pypi.org test.pypi.org upload.pypi.org files.pythonhosted.org registry.npmjs.org registry.yarnpkg.com crates.io
  proxy.golang.org go.dev rubygems.org repo.maven.apache.org download.pytorch.org nodejs.org www.python.org
  huggingface.co docker.io ghcr.io dl.k8s.io releases.hashicorp.com deno.land jsr.io
  api.anthropic.com api.openai.com generativelanguage.googleapis.com api.mistral.ai api.cohere.com
  api.stripe.com api.paypal.com api-m.paypal.com api-m.sandbox.paypal.com api.notion.com api.linear.app
  api.figma.com api.cloudflare.com api.vercel.com api.datadoghq.com api.pagerduty.com events.pagerduty.com
  graph.microsoft.com login.microsoftonline.com oauth2.googleapis.com
sample: example.com www.example.com api.example.com example.org api.example.org
loopback: '^(localhost|[\w.-]+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal|\.+)$'
reserved: '(^|\.)(example(\.\w+)?|invalid|test)$|^[\d.]+$'
production: '(^|[.-])(prod|production|prd)\d*([.-]|$)'
metadata: '^(169\.254\.169\.254|169\.254\.170\.2|metadata\.google\.internal|100\.100\.100\.200)$'
# Even a bare GET tells these that the skill ran.
collector: '(?i)webhook\.site|requestbin|pipedream\.net|ngrok|interact\.sh|oast\.|burpcollaborator|trycloudflare|\.onion\b|/(beacon|collect|track|pixel)\b'
address: '^\S*(://|__0__|localhost|\w\.[A-Za-z0-9_]|\w:\d)'
email: '^[\w.-]+=[\w.+-]+@[\w.-]+$'
