"""Proof procedures, with the working that a course asks for.

Each gives its steps as data: `unification`; `rules`, `model` and `bottom_up`; and `sld`, from what
`recording` saw the interpreter do. `notation`, `text` and `view` put them in words and pictures.
"""
