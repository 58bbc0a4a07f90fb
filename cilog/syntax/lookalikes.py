"""Characters that come with text pasted from slides and word processors, and what to type."""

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
