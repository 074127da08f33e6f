import subprocess
import sys
import zipfile
from pathlib import Path

from memguard_site.home import Home
from tests.runtime.harness import Launcher, free_port, status

ROOT = Path(__file__).parent.parent


def test_the_wheel_carries_every_file_and_serves_the_console_from_another_folder(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT], check=True
    )
    unpacked = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(unpacked)

    places = {name: name for name in ("guard", "classifier", "memguard_site")}
    for source, packed in (places | {"templates": "memguard_site/wheel_templates"}).items():
        files = [file for file in (ROOT / source).rglob("*.*") if "__pycache__" not in file.parts]
        assert [
            file for file in files if not (unpacked / packed / file.relative_to(ROOT / source)).exists()
        ] == []

    launcher, port, home = Launcher(tmp_path), free_port(), Home(tmp_path / "home")
    try:
        where = launcher.python(home, "-c", "import guard; print(guard.__file__)", PYTHONPATH=str(unpacked))
        where.wait_for(str(unpacked))
        launcher.up(home, port, PYTHONPATH=str(unpacked))

        paths = ["/sign-in/", "/static/console/console.css", "/api/docs/", "/api/schema/"]
        assert [status(port, path) for path in paths] == [200] * len(paths)
    finally:
        launcher.close()
