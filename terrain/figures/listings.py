"""What `--code` shows. Each is working Python, with the bookkeeping left out."""

from terrain.figures.listing import Listing

HANOI = Listing("""
def hanoi(n, source, target, spare):  # start
    if n == 1:
        move(1, source, target)  # smallest
    elif n > 1:
        hanoi(n - 1, source, spare, target)
        move(n, source, target)  # largest
        hanoi(n - 1, spare, target, source)
""")

FACTORIAL = {
    "recursive": Listing("""
def fact(n):  # call
    if n == 0:
        return 1  # base
    return n * fact(n - 1)  # return
"""),
    "tail": Listing("""
def fact(n, p=1):  # call
    if n == 0:
        return p  # base
    return fact(n - 1, n * p)  # return
"""),
    "iterative": Listing("""
def fact(n):  # call
    p = 1
    for k in range(1, n + 1):
        p = p * k  # loop
    return p  # base, return
"""),
}

FIBONACCI = Listing("""
def f(n):
    if n < 2:
        return n  # base
    return f(n - 1) + f(n - 2)  # recurse
""")

SEARCH = Listing("""
def search(x, a, low, high):
    if low > high:
        return -1  # absent
    mid = (low + high) // 2
    if x < a[mid]:
        return search(x, a, low, mid - 1)  # left
    if x > a[mid]:
        return search(x, a, mid + 1, high)  # right
    return mid  # found
""")

BACKTRACKING = Listing("""
def solve(queens):  # done
    if len(queens) == n:
        report(queens)  # solved
        return
    for column in range(n):
        if safe(queens, column):  # dead end
            queens.append(column)  # place
            solve(queens)
            queens.pop()  # lift
""")

QUEENS = {
    "naive": Listing("""
def solve(queens):  # done
    if len(queens) == n:
        if not clash(queens):  # try, dead end
            report(queens)  # solved
    for column in range(n):
        if column not in queens:
            solve(queens + [column])
"""),
    "stack": Listing("""
queens, column = [], 0
while column < n or queens:  # done
    if column == n:
        column = queens.pop() + 1  # lift
    elif not safe(queens, column):  # dead end
        column = column + 1
    else:
        queens.append(column)  # place
        column = 0
        if len(queens) == n:
            report(queens)  # solved
            column = n
"""),
}


def magic_path(prune: str) -> Listing:
    too_much = "\n    elif past_target(path):\n        return  # too much" * (prune != "none")
    cut_off = "\n    elif cut_off(path):\n        return  # cut off" * (prune == "full")
    return Listing(f"""
def search(path):  # done
    if path[-1] == END:
        if total(path) == target:  # wrong total
            report(path)  # solved
        return{too_much}{cut_off}
    for square in free_neighbours(path):  # open
        path.append(square)
        search(path)
        path.pop()  # retreated
""")
