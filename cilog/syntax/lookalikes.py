"""Characters that come with text pasted from slides and word processors, and what to type."""

import unicodedata

LOOKALIKES = {
    **dict.fromkeys("‘’‚‛′`´", "'"),
    **dict.fromkeys("“”„″", '"'),
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("←⟵⇐⟸⬅\uf0ac\uf0df", "<-"),
    **dict.fromkeys("∧⋀＆\uf0d9", "&"),
    **dict.fromkeys("¬∼˜～\uf0d8", "~"),
    **dict.fromkeys("×∗·⋅", "*"),
    **dict.fromkeys("∣│｜", "|"),
    **dict.fromkeys("。．", "."),
    **dict(zip("（）［］，；＝÷∨", "()[],;=/;", strict=True)),
    "≠": "\\=",
    "≤": "=<",
    "≥": ">=",
    "→": "->",
    "\N{SOFT HYPHEN}": "",
}


def is_pictograph(character: str) -> bool:
    """Say whether a character is a sign such as ♠ or €, which is an atom by itself."""
    return (
        unicodedata.category(character) in ("So", "Sc", "Sm")
        and character not in LOOKALIKES
        and character != "\N{REPLACEMENT CHARACTER}"
    )
