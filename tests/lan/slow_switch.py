"""A switch that holds back every frame, for kernels with no netem: `slow_switch SECONDS PLUG...`."""

import select
import socket
import sys
import time
from collections import deque

ETH_P_ALL, SOL_PACKET, PACKET_VNET_HDR = 3, 263, 15
HEADER = 10  # bytes in which the kernel says what checksums and segmenting it has left undone


def open_plug(name):
    plug = socket.socket(socket.AF_PACKET, socket.SOCK_RAW)
    plug.setsockopt(SOL_PACKET, PACKET_VNET_HDR, 1)
    plug.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
    plug.bind((name, ETH_P_ALL))
    return plug


def main(delay, plugs):
    held, owners = deque(), {}
    print("ready")
    while True:
        timeout = max(0, held[0][0] - time.monotonic()) if held else None
        for plug in select.select(plugs, [], [], timeout)[0]:
            frame = plug.recv(1 << 17)
            owners[frame[HEADER + 6 : HEADER + 12]] = plug
            held.append((time.monotonic() + delay, plug, frame))
        while held and held[0][0] <= time.monotonic():
            _, source, frame = held.popleft()
            owner = owners.get(frame[HEADER : HEADER + 6])
            for plug in [owner] if owner else plugs:
                if plug is not source:
                    plug.send(frame)


if __name__ == "__main__":
    main(float(sys.argv[1]), [open_plug(name) for name in sys.argv[2:]])
