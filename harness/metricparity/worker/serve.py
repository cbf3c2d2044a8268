"""The worker: runs each request's code, and replies with its result. One JSON object per line.

It runs as a script, on Python 3.7 and newer, and needs only the standard library and NumPy.
"""

from __future__ import annotations

import gc
import json
import os
import queue
import sys
import threading
import traceback
import warnings
from functools import lru_cache
from types import CodeType
from typing import IO, Any

SNIPPET = "<call>"
MAX_RESULT_SIZE = 30_000_000


def to_array(described: dict[str, Any]) -> Any:
    import numpy

    if "file" in described:
        return numpy.asarray(numpy.load(described["file"], mmap_mode="c"))
    return numpy.array(described["data"], dtype=described["dtype"])


def plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        if isinstance(getattr(value, "size", None), int) and value.size > MAX_RESULT_SIZE:
            raise MemoryError(f"the result holds {value.size:,} numbers")
        numeric = getattr(getattr(value, "dtype", None), "kind", "f") != "O"
        return value.tolist() if numeric else plain(value.tolist())
    if isinstance(value, dict):
        return {str(name): plain(part) for name, part in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(part) for part in value]
    if isinstance(value, (int, float, str)):
        return value
    raise TypeError(f"the result is a {type(value).__name__}, not a number")


def described(error: BaseException) -> dict[str, Any]:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return {
        "types": [kind.__name__ for kind in type(error).__mro__],
        "message": str(error)[:4000],
        "modules": sorted({str(f.f_globals.get("__name__")).split(".")[0] for f in frames}),
        "at_call": frames[-1].f_code.co_filename == SNIPPET,
    }


@lru_cache(maxsize=20_000)
def compiled(code: str) -> CodeType:
    """TensorFlow keeps about 6 KB for each variable that a new code object makes."""
    return compile(code, SNIPPET, "exec")


def answer(code: str, inputs: dict[str, Any]) -> dict[str, Any]:
    reply: dict[str, Any] = {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            scope = {name: array and to_array(array) for name, array in inputs.items()}
            exec(compiled(code), scope)
            reply["value"] = plain(scope["result"])
        except (Exception, SystemExit) as error:
            reply["error"] = described(error)
    texts = (f"{warning.category.__name__}: {warning.message}"[:4000] for warning in caught)
    reply["warnings"] = list(dict.fromkeys(texts))
    return reply


def listen(requests: IO[bytes], waiting: queue.SimpleQueue[bytes]) -> None:
    """Reads ahead, so that the controller never blocks, and ends the worker when it has gone."""
    for line in requests:
        waiting.put(line)
    os._exit(0)


def main() -> None:
    # Libraries print and read as they like: the protocol moves to descriptors of its own.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    here = os.path.dirname(os.path.realpath(__file__))  # noqa: PTH120
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != here]
    waiting: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(requests, waiting), daemon=True).start()
    # The first request imports the library. What that creates lives for good.
    gc.disable()
    inputs: dict[str, Any] = {}
    while True:
        request = json.loads(waiting.get())
        inputs = request.get("inputs", inputs)
        replies.write(json.dumps(answer(request["code"], inputs)).encode() + b"\n")
        replies.flush()
        if not gc.isenabled():
            gc.freeze()
            gc.set_threshold(20_000)
            gc.enable()


if __name__ == "__main__":
    main()
