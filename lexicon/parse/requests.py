"""Finds the situation in a request such as "have you anything that feels like a slow morning"."""

import re

_ENGLISH = re.compile(
    r"(?:(?:do you have|have you got|got|is there|show me|give me|find me|i want|i need) )?"
    r"(?:(?:something|anything|pictures?|photos?|images?) (?:that feels? like|with the feeling of)"
    r"|(?:that|the) feeling (?:of|when|you get when)) (.+?)[ .?!]*",
    re.IGNORECASE,
)
_CHINESE = re.compile(
    "(?:有没有|有无|我?想?要|我?想找|给我|帮我找|来|找|就是)?一?[点些个]?(?:[那一]种|像是?)?"
    "(.+?)的?(?:那种)?(?:感觉|氛围|心情)(?:的?(?:图片?|照片))?[吗么呢吧]?[ 。？！.?!]*"
)


def situation_in(text: str) -> str:
    """Returns the words whose feeling a request asks for, or else the whole text.

    The asking has a mood of its own, which would turn a cosy scene wistful.
    """
    found = _ENGLISH.fullmatch(text.strip()) or _CHINESE.fullmatch(text.strip())
    return found[1] if found else text
