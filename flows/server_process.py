"""This is the local Prefect server's process. It prints its port, and lives until its standard input closes.

Given a port, it also has the UI and the scheduler.
"""

import gc
import os
import socket
import sys
import threading
import time

GRACE_SECONDS = 5


def main() -> None:
    is_whole = len(sys.argv) > 1
    # Binding port 0 here leaves no moment in which another program could take the port.
    listener = socket.create_server(("127.0.0.1", int(sys.argv[1]) if is_whole else 0))
    print(listener.getsockname()[1], flush=True)
    orphaned = threading.Event()
    threading.Thread(target=_outlive_no_parent, args=(orphaned,), daemon=True).start()

    # Starting makes millions of lasting objects and little garbage, so collecting meanwhile is wasted time.
    gc.disable()
    import uvicorn
    from prefect.server.api.server import create_app

    from hopweave.flows.server_retries import RetryWhenBusy

    # An ephemeral app has no UI and no scheduler, which must not fire the user's deployments during a build.
    app = RetryWhenBusy(create_app(ephemeral=not is_whole))
    gc.freeze()
    gc.enable()
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="on"))

    def stop() -> None:
        orphaned.wait()
        server.should_exit = True

    threading.Thread(target=stop, daemon=True).start()
    server.run(sockets=[listener])
    # The database is closed by now, and tearing the interpreter down would take seconds more.
    os._exit(0)


def _outlive_no_parent(orphaned: threading.Event) -> None:
    """The system closes the parent's end of the pipe however the parent ends, even by kill -9."""
    os.read(sys.stdin.fileno(), 1)
    orphaned.set()
    time.sleep(GRACE_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    main()
