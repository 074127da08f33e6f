"""Load the console row's workspace into the running home that MEMGUARD_HOME names. It cannot be undone."""

import argparse
import os

import django


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.load", description=__doc__)
    parser.add_argument("workspace", help="the name of a new workspace")
    parser.add_argument("--port", type=int, default=8000, help="where that home is served")
    parser.add_argument("--scale", type=float, default=1, help="1 is 100,000 memories and 10,000 open cases")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "memguard_site.settings"
    django.setup()

    from benchmarks.speed import furnishing, loading
    from benchmarks.speed.bench import Tenant
    from benchmarks.speed.texts import Texts
    from guard.errors import Refusal

    try:
        tenant = Tenant(options.port, options.workspace)
    except Refusal as refusal:
        parser.error(str(refusal))
    if tenant.agent.call("GET", "/api/v1/key/").status != 200:
        parser.error(f"This home is not served on port {options.port}.")
    seeds_id = loading.seeds(options.port, Texts(), options.scale)
    admin = furnishing.furnish(tenant, seeds_id, round(furnishing.MEMORIES * options.scale)).admin
    print(f"http://127.0.0.1:{options.port}/w/{options.workspace}/")
    print(f"Sign in as {admin.username} with the password {furnishing.new_password(admin)}")


if __name__ == "__main__":
    main()
