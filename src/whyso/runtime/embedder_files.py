"""The local embedder's files: a folder that the user names, or a model on huggingface.co."""

import os
from importlib.resources import files
from pathlib import Path, PurePosixPath

from whyso.model.errors import SetupError
from whyso.model.settings import DEFAULT_EMBEDDER, Settings
from whyso.runtime.download import Download, OnProgress, fetch_all

# Pinned, because stored vectors are only comparable with those of the same weights.
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_COMPANIONS = ("config.json", "tokenizer.json", "tokenizer_config.json")


def fetch_embedder(settings: Settings, on_progress: OnProgress | None = None) -> Path:
    """The path of the ONNX file, with its tokenizer in the same folder or the one above."""
    own_folder = Path(settings.embedder_model).expanduser()
    if own_folder.is_absolute():
        return own_folder / settings.onnx_file
    if settings.embedder_model == DEFAULT_EMBEDDER and not settings.embedder_file:
        downloads = _default_downloads(settings)
        fetch_all(downloads, "Downloading the embedder", on_progress)
        return downloads[0].target.with_name(PurePosixPath(settings.onnx_file).name)
    return _fetch_from_hub(settings)


def _default_downloads(settings: Settings) -> list[Download]:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    source = f"{hub}/{DEFAULT_EMBEDDER}/resolve/{_DEFAULT_REVISION}"
    folder = settings.cache / "embedders" / f"all-MiniLM-L6-v2-{_DEFAULT_REVISION[:8]}"
    manifest = (files("whyso.runtime") / "embedder-files.tsv").read_text()
    return [
        Download(f"{source}/{path}", folder / PurePosixPath(path).name, int(size), sha256)
        for path, size, sha256 in (line.split("\t") for line in manifest.splitlines())
    ]


def _fetch_from_hub(settings: Settings) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import httpx2
    from huggingface_hub import hf_hub_download
    from socksio import SOCKSError

    folder = settings.cache / "embedders" / settings.embedder_model.replace("/", "--")
    for name in (settings.onnx_file, *_COMPANIONS):
        try:
            if not (folder / name).exists():
                hf_hub_download(settings.embedder_model, name, local_dir=folder)
        except (OSError, ValueError, httpx2.HTTPError, httpx2.InvalidURL, SOCKSError) as error:
            raise SetupError(
                f"Could not download {name} of the embedder {settings.embedder_model} ({type(error).__name__}).",
                "Check the connection, and that embedder_model names a model with that ONNX file.",
            ) from error
    return folder / settings.onnx_file
