"""Turns a `Scene` into text or a picture. Nothing here imports a subject.

Read `scene` first, then `text` and `hints`. A picture is built up by `shapes`, `layout` and
`figure`, and written out by `formats`.
"""
