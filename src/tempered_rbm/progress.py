"""The progress bar of long computations."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(
    shown: bool, label: str, total: int, done: int = 0
) -> Iterator[Callable[..., object]]:
    """Yield a function `report(done, note)` that updates the bar. A log gets fewer redraws."""
    if not shown or done >= total:
        yield lambda done, note="": None
        return
    from tqdm import tqdm  # slow to import, and most runs are short

    interval = 0.2 if sys.stderr.isatty() else 10
    with tqdm(desc=label, total=total, initial=done, mininterval=interval, unit="") as bar:

        def report(done: int, note: str = "") -> None:
            bar.set_postfix_str(note, refresh=False)
            bar.update(done - bar.n)

        yield report
