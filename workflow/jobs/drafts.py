"""Let only the latest job for an output deliver it, since a job can outlive a killed Snakemake.

A job writes into a folder of its own. A later one for the same output takes that folder away,
which leaves the earlier job nothing to deliver, however late it ends.
"""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp


@contextmanager
def drafts_of(outputs: Sequence[Path], drafts: Path) -> Iterator[dict[Path, Path]]:
    """Where to write each output, a file or a folder of files. On success they move into place."""
    prefix = hashlib.sha256(bytes(outputs[0])).hexdigest()[:16]
    drafts.mkdir(parents=True, exist_ok=True)
    for earlier in drafts.glob(f"{prefix}*"):
        with suppress(FileNotFoundError):  # its job has just ended
            shutil.rmtree(earlier.rename(drafts / f"old-{earlier.name}"), ignore_errors=True)
    folder = Path(mkdtemp(prefix=prefix, dir=drafts))
    places = {output: folder / output.name for output in outputs}
    try:
        yield places
        for output, draft in places.items():
            _deliver(draft, output)
    except OSError:
        if folder.exists():
            raise
        raise ValueError(f"a later job has taken over {outputs[0]}") from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _deliver(draft: Path, output: Path) -> None:
    if not draft.is_dir():
        draft.replace(output)
        return
    output.mkdir(exist_ok=True)
    for file in list(draft.iterdir()):
        file.replace(output / file.name)
