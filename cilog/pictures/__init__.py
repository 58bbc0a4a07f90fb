"""Views fold what happened into a `Scene`, and turn a scene into text or a picture."""
