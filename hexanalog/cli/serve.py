import gc
import socket
import threading
import webbrowser
from typing import Annotated
from urllib.parse import urlencode

from hexanalog.basics.errors import SolverError
from hexanalog.basics.extras import missing_extra
from hexanalog.cli import options
from hexanalog.cli.options import flag, option
from hexanalog.machines.files.writing import machine_text
from hexanalog.machines.registry import is_built_in, open_machine

_LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8052


def serve(
    which: options.WhichMachine,
    port: Annotated[
        int | None, option("N", f"{_USUAL_PORT} if it is free. 0 takes any.", min=0, max=65535)
    ] = None,
    no_browser: Annotated[bool, flag("--no-browser", "Only print the address.")] = False,
) -> None:
    """Open the workbench in your browser.

    Example: `hexanalog serve`
    """
    try:
        import uvicorn

        from hexanalog.web import board, positions
        from hexanalog.web.app import create_app
    except ImportError:
        raise missing_extra("serve", "web") from None

    values = which.values
    name = which.machine or ""
    own = open_machine(name, ohms=values.ohms).at(values) if name and not is_built_in(name) else None
    start = ""
    if own:
        position = positions.address(positions.bounded(own.game.start()))
        start = "#" + urlencode({"position": position}, safe=":")
    with _listener(port) as listener:
        board.view({})  # loads ngspice and scipy, so that the first click is as quick as the rest
        address = "http://{}:{}/".format(*listener.getsockname()) + start
        print(f"The workbench is at {address} (Ctrl-C stops it)", flush=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        app = create_app(machine_text(own) if own else name, values)
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2)
        gc.freeze()  # a full collection over the libraries would delay a click now and then
        uvicorn.Server(config).run([listener])


def _listener(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listener(0)
        cause = str(error.strerror).partition(" (")[0].lower()
        raise SolverError(f"Can't listen on --port {port}: {cause}.") from None
    # Otherwise a small answer waits 40 ms for the browser's acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
