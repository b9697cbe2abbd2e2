"""Which moments of a long process a GIF shows."""

MOST_FRAMES = 300
OPENING = 150


def is_shown(moment: int, moments: int) -> bool:
    """All of a short process. Of a long one, the opening, then evenly spaced moments to the end."""
    if moments <= MOST_FRAMES or moment < OPENING or moment == moments - 1:
        return True
    return (moment - OPENING) % -(-(moments - OPENING) // (MOST_FRAMES - OPENING)) == 0


def is_hurried(moment: int, moments: int) -> bool:
    return moments > MOST_FRAMES and moment >= OPENING
