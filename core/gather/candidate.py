"""A picture that a source offers, before it is downloaded."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass

from core.gather.evidence import Evidence
from core.gather.request import is_web_url
from core.store.credits import Credit

MAX_CREDIT_LENGTH = 200


@dataclass(frozen=True)
class Candidate:
    """A picture that a source offers, before it is downloaded."""

    url: str
    credit: Credit
    evidence: Evidence
    fallback_url: str = ""
    """A page's own small copy, for when its link to the large one leads to something else."""
    width: int | None = None
    """Of the original, where the source says."""

    @property
    def key(self) -> str:
        """Names the picture's file. Tracking parameters do not change it."""
        url = re.sub(r"[?&]utm_[^&]*|#.*", "", self.url)
        return hashlib.sha256(url.encode(errors="replace")).hexdigest()[:16]


def remote_credit(title: str, author: str, licence: str, source: str) -> Credit:
    """Makes a safe credit of remote text: short single lines, and a link without a password."""
    link = re.sub(r"^(\w+://)[^/?#]*@", r"\1", source) if is_web_url(source) else ""
    return Credit(_line(title), _line(author), _line(licence), link)


def _line(text: str) -> str:
    words = " ".join(text.split())[:MAX_CREDIT_LENGTH]
    # Control and direction characters could rewrite a terminal or disguise a caption.
    return "".join(c for c in words if unicodedata.category(c) not in ("Cc", "Cf", "Cs")).strip()
