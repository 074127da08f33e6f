"""Turn the published model into the folder that `Encoder` loads."""

from collections.abc import Callable
from pathlib import Path

from classifier.encoder import folder, sources, words
from classifier.encoder.model import MODEL_ID, VOCABULARY, WEIGHTS, EncoderUnavailable


def prepare(
    directory: Path, *, source: Path | None = None, report: Callable[[str], None] = lambda message: None
) -> None:
    """Fill `directory` from the hub, or from the model's files in `source`, unless it is ready."""
    if folder.is_prepared(directory):
        return
    try:
        with folder.locked(directory):
            if folder.is_prepared(directory):  # another caller finished while this one waited
                return
            vocabulary, weights = _obtain(source, report)
            report("Building the encoder")
            _build(directory, vocabulary, weights)
    except OSError as error:
        raise EncoderUnavailable(f"The encoder could not be prepared in {directory}: {error}") from error


def _obtain(source: Path | None, report: Callable[[str], None]) -> tuple[Path, Path]:
    if source is None:
        report(f"Fetching {MODEL_ID} (476 MB, once)")
        return sources.from_hub(VOCABULARY), sources.from_hub(WEIGHTS)
    report(f"Reading {MODEL_ID} from {source}")
    return sources.from_folder(source, VOCABULARY), sources.from_folder(source, WEIGHTS)


def _build(directory: Path, vocabulary: Path, weights: Path) -> None:
    from classifier.encoder import graph  # onnx is slow to import, and needed only here

    folder.mark_incomplete(directory)
    with folder.replacing(directory / folder.TOKENIZER) as file:
        file.write(vocabulary.read_bytes())
    with folder.replacing(directory / folder.WORDS) as file:
        words.write(weights, file)
    for name, layers in folder.HALVES.items():
        with folder.replacing(directory / name) as file:
            file.write(graph.build(weights, layers).SerializeToString())
    folder.mark_complete(directory)
