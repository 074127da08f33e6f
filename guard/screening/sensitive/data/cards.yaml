# Twelve or more digits, in groups.
run: '\d(?:(?:[ \t./_-]| - |  |\r?\n)?\d){11,}'

# Sizes of the groups in which cards are written, in the order tried.
layouts: [[4, 4, 4, 4, 3], [4, 4, 4, 4], [4, 6, 5], [4, 6, 4], [4, 4, 4, 3], [4, 4, 4, 2], [4, 4, 4, 1], [4, 4, 5], [4, 3, 3, 3], [4, 4, 4], [4, 4, 4, 7], [6, 13], [8, 8]]

# Removed wherever they pass Luhn.
major_networks:
  - '4\d{15}' # Visa
  - '(?:5[1-5]|2[2-7])\d{14}' # Mastercard, Mir
  - '3[47]\d{13}' # American Express
  - '(?:6011|64[4-9]\d|65\d\d|35\d\d)\d{12}' # Discover, JCB
  - '62\d{14}(?:\d{3})?' # UnionPay
# Removed unless introduced as an order number or the like.
minor_networks:
  - '4\d{12}|4\d{18}' # Visa
  - '3(?:0[0-59]|[689]\d)\d{11,13}' # Diners Club
  - '(?:1800|2131)\d{11}|35\d{15,17}' # JCB
  - '(?:50|5[6-9]|6\d)\d{10,17}|0604\d{8,15}' # Maestro, UnionPay, RuPay
  - '(?:8600|9860|9112|9792|81\d\d)\d{12}' # Uzcard, Humo, Belkart, Troy, UnionPay

# Never a card, even beside the word.
timestamps:
  - '1\d{12}|1[2-9]\d{14}|1[2-9]\d{17}' # epoch time in milli-, micro- and nanoseconds
  - '(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d[0-2]\d[0-5]\d(?:[0-5]\d)?'
