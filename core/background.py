"""The far end of a job that runs in its own process. It is here so that the process need not load Qt."""

import traceback
from multiprocessing.connection import Connection
from typing import Any

from practilab.core.text import InputError


def serve(pipe: "Connection[Any, Any]") -> None:
    try:
        work, arguments = pipe.recv()
        pipe.send(("done", work(*arguments, lambda progress: pipe.send(("progress", progress)))))
    except InputError as error:
        pipe.send(("refused", error))
    except (EOFError, BrokenPipeError, KeyboardInterrupt):
        pass  # The window is gone.
    except Exception:
        pipe.send(("crashed", traceback.format_exc()))
