"""Fetch and prepare the encoder. Runs as a child process, since that takes hundreds of megabytes."""

from classifier.encoder import EncoderUnavailable, is_prepared, prepare
from memguard_site.embedded.terminal import say
from memguard_site.home import Home


def main() -> int:
    folder = Home.from_environment().encoder_dir
    try:
        if not is_prepared(folder):
            prepare(folder, report=say)
    except EncoderUnavailable as error:
        say(str(error))
        return 1
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
