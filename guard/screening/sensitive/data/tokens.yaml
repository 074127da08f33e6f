# Tokens with a vendor's prefix. Lengths are lower bounds, so that a longer variant is still removed whole.

- kind: token
  pattern: '<<token_start>>(<<vendor_token>>)'
- kind: token
  pattern: '<<token_start>>(<<dotted_token>>)'
- kind: token # prefixes that also start ordinary names
  check: generated
  pattern: '<<token_start>>(<<ambiguous_token>>)'
- kind: token # the URL itself is the credential
  pattern:
    - '(?:https?://)?hooks\.slack\.com/(?:services|workflows|triggers)/[\w/]{20,}'
    - '(?:https?://)?discord(?:app)?\.com/api/webhooks/\d+/[\w-]{30,}'
    - '(?:https?://)?open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/[\w-]{20,}'
    - '(?:https?://)?[\w-]+\.webhook\.office\.com/webhookb2/[\w@/-]{40,}'
    - '/bot(\d{6,12}:[\w-]{30,})' # Telegram
- kind: token # an AWS secret key has no prefix
  cue: aws
  check: generated
  pattern: '(?:^|[^A-Za-z0-9/+])([A-Za-z0-9/+]{40})(?:$|[^A-Za-z0-9/+])'
