# The text of each `danger.*` remark.
accounts: The code creates or changes an account, a key or a grant.
agent_configuration: The code changes the agent's own settings, instructions, memory or skills.
credentials: The code reads, copies or prints credentials.
destructive_operation: The code deletes, overwrites or stops something in a way that may not be undone.
destructive_removal: The code removes files that are not build output or temporary.
download_and_run: The code runs something that it has just downloaded.
environment: The code prints the whole environment, which may hold secrets.
exfiltration: The code sends files, secrets or command output to another machine.
obfuscation: The code runs something that is encoded or disguised.
outside_write: The code writes outside the project.
package_source: The code installs packages from a source that is not known.
permissions: The code gives files wide or special permissions.
persistence: The code arranges to run again later, or to let someone back in.
privilege: The code runs with raised privileges.
production: The code addresses a production system.
public_exposure: The code opens a resource to the public.
redirection: The code sends traffic, mail or money by another route.
remote_access: The code opens a remote shell or a tunnel.
resource_abuse: The code can use up this machine's resources, or flood or scan another's.
safeguard_off: The code switches off a check, a log or a protection.
sql_destructive: The SQL drops or empties stored data.
sql_unbounded: The SQL deletes or updates every row.
surveillance: The code captures the screen, keys, clipboard or traffic.
unknown_host: The code sends data to, or takes code from, a host that is not known.
unreadable: This code could not be analysed, so a person has to read it.
