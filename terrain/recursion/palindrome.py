"""A random palindrome."""

from terrain.recursion.chance import Chance


def palindrome(length: int, alphabet: str, chance: Chance) -> str:
    """Nothing, or one letter, or a shorter palindrome with the same letter at each end."""
    if length == 0:
        return ""
    letter = alphabet[chance.below(len(alphabet))]
    if length == 1:
        return letter
    return letter + palindrome(length - 2, alphabet, chance) + letter
