"""Sanitising of users' text."""

import re

# C0 and C1 controls except tab and line feed, bidirectional overrides, surrogates, and the noncharacters of XML.
UNPRINTABLE_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def sanitize_text(text: str, single_line: bool = False) -> str:
    """Replace the characters of `text` that could control a terminal or corrupt a document by U+FFFD.

    `single_line` first collapses each run of white space, including line breaks, to one space.
    """
    return UNPRINTABLE_CHARACTERS.sub("\ufffd", " ".join(text.split()) if single_line else text)
