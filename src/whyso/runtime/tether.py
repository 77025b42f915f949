"""Become a program that Linux stops when its parent dies, however the parent dies.

Run as a script: `python tether.py PARENT_PID PROGRAM ARGUMENT...`.
"""

import ctypes
import os
import signal
import sys

_PR_SET_PDEATHSIG = 1

if __name__ == "__main__":
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    if os.getppid() == int(sys.argv[1]):
        os.execv(sys.argv[2], sys.argv[2:])
