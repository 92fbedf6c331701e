"""A binary heap of cells, with the lowest on top. Unlike heapq's, it can be compiled and allocates nothing.

The caller keeps the array, which has room for one more than every cell, and the number of cells in it.
"""

from hexanalog.basics.arrays import Floats, Ints


def push(heap: Ints, size: int, heights: Floats, cell: int) -> int:
    """Add a cell, and give the new size."""
    at = size
    while at and heights[heap[(at - 1) // 2]] > heights[cell]:
        heap[at] = heap[(at - 1) // 2]
        at = (at - 1) // 2
    heap[at] = cell
    return size + 1


def pop(heap: Ints, size: int, heights: Floats) -> int:
    """Take away `heap[0]`, and give the new size."""
    size -= 1
    last = heap[size]
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += int(heights[heap[child + 1]] < heights[heap[child]])  # the lower of the two, with no jump
        if heights[heap[child]] >= heights[last]:
            break
        heap[at] = heap[child]
        at = child
    heap[at] = last
    return size
