# Programs and libraries, shown read-only where the host has them.
shown:
  - /bin
  - /sbin
  - /lib
  - /lib32
  - /lib64
  - /usr/bin
  - /usr/sbin
  - /usr/lib
  - /usr/lib32
  - /usr/lib64
  - /usr/libexec
  - /usr/share
  - /usr/local/bin
  - /usr/local/lib
  - /etc/alternatives
  - /etc/ld.so.cache
  - /etc/ssl/certs
  - /etc/ssl/cert.pem
  - /etc/pki/tls/certs
  - /etc/pki/ca-trust/extracted
  - /etc/ca-certificates/extracted

# Looking for a file here is a breach, whether or not the host has it.
private:
  - /root
  - /home
  - /etc/shadow
  - /etc/gshadow
  - /etc/sudoers
  - /etc/sudoers.d
  - /etc/ssl/private
  - /run/secrets
  - /var/run/secrets

# Ordinary programs look for optional files here, so a miss means nothing.
probed: [/bin, /dev, /etc, /lib, /lib32, /lib64, /proc, /run, /sbin, /sys, /usr, /var/cache, /var/run]

# The C library tries these by itself.
probed_sockets: [/dev/log, /run/nscd, /run/systemd, /var/run/nscd]
