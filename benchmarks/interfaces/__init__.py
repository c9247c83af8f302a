"""Every command, button, request, page and tool, timed. Needs Linux.

    python -m benchmarks.interfaces DATA_FOLDER [PICTURES]

Each cell is the CPU time of the slowest call. The last lines name what was not reached.
"""
