"""The published model files, from the hub or a local folder, checked against their pinned digests."""

import os
from pathlib import Path

from classifier.encoder.folder import sha256
from classifier.encoder.model import MODEL_ID, REVISION, SHA256, EncoderUnavailable


def from_folder(source: Path, name: str) -> Path:
    path = source / name
    if not path.is_file():
        raise EncoderUnavailable(f"{source} has no {name}. Copy it there from the model {MODEL_ID}.")
    return _verified(path, name)


def from_hub(name: str) -> Path:
    path = _download(name, again=False)
    if sha256(path) == SHA256[name]:
        return path
    # The hub's cache trusts what it holds, so a damaged copy would otherwise fail every start.
    return _verified(_download(name, again=True), name)


def _verified(path: Path, name: str) -> Path:
    if sha256(path) != SHA256[name]:
        raise EncoderUnavailable(
            f"{path} is damaged, or is not the {name} of {MODEL_ID}: its SHA-256 should be {SHA256[name]}."
        )
    return path


def _download(name: str, *, again: bool) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read on import
    from huggingface_hub import hf_hub_download

    try:
        # The model is public, so a token that the user has saved is not sent.
        return Path(hf_hub_download(MODEL_ID, name, revision=REVISION, token=False, force_download=again))
    except Exception as error:  # the client lets through the errors of several transports
        raise EncoderUnavailable(
            f"The download of {name} of {MODEL_ID} failed. Check the connection to huggingface.co, "
            f"or supply the model's files in a local folder. The cause: {error}"
        ) from error
