"""Workers as threads of the test's own process, which spares each the second or two of its imports."""

import asyncio
import subprocess
import threading
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from engine.jobs import processes
from engine.jobs.lease import RunTaken
from engine.jobs.worker import work
from store.database import open_database


@contextmanager
def threaded_workers():
    threads = []

    def worker(path, run_id):
        with suppress(RunTaken), closing(open_database(Path(path))) as db:
            asyncio.run(work(db, run_id, queue=True))

    def start(command, **_):
        thread = threading.Thread(target=worker, args=command[-2:], daemon=True)
        thread.start()
        threads.append(thread)

    with mock.patch.object(processes, "subprocess", SimpleNamespace(**vars(subprocess) | {"Popen": start})):
        yield
        for thread in threads:
            thread.join(60)
