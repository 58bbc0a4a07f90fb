"""Turns a `Scene` into text or a picture. Nothing here imports a subject.

Read `scene` first, then `text` and `hints`. A picture goes through these in turn:

    cropping            which parts are drawn
    layout, placement   where they go
    shapes, grids       what each looks like, in the plain shapes of `ink`
    figure              all of those, with the steps at which they show
    markup              shapes as SVG
    formats, page       whole files
"""
