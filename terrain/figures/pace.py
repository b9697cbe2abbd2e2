"""Which moments of a long process are shown."""

from typing import NamedTuple

MOST_FRAMES = 300
OPENING = 150


class Pace(NamedTuple):
    longest_whole: int  # a process of more moments is abridged to about MOST_FRAMES

    def shows(self, moment: int, moments: int) -> bool:
        """All of a short process. Of a long one, the opening, then evenly spaced moments."""
        if not self.hurries(moment, moments) or moment == moments - 1:
            return True
        return (moment - OPENING) % -(-(moments - OPENING) // (MOST_FRAMES - OPENING)) == 0

    def hurries(self, moment: int, moments: int) -> bool:
        return moments > self.longest_whole and moment >= OPENING


FILM = Pace(MOST_FRAMES)
SLIDES = Pace(1024)  # the start, and every move of ten disks
