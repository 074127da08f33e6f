# The explanation for each code. Where two secrets overlap, the earlier kind names the whole.
secret:
  private_key: A private key was removed.
  seed_phrase: A wallet recovery phrase was removed.
  token: An access token or API key was removed.
  password: A password or PIN was removed.
  national_id: A national identity number was removed.
  card: A payment card number was removed.
  cvv: A card security code was removed.
  one_time_code: A one-time code was removed.
contact:
  email: The text holds an e-mail address.
  phone: The text holds a phone number.
  account: The text holds a bank account or wallet address.
  internal_address: The text holds the address of a host on a private network.
