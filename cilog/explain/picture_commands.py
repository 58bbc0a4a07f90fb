"""The command that draws what was shown."""

from cilog.session.command import Conversation, command
from cilog.session.dialog import Dialog, Request, line
from cilog.session.gallery import MOST_RUNS, Format
from cilog.session.statements import file_name_of, refusal
from cilog.terms.model import operands


@command("draw FILE")
def draw(conversation: Conversation, request: Request) -> Dialog[None]:
    """Draw the last "show" in an .html, .svg or .dot file.

    The page steps forwards and backwards; the other two are stills of the last step.
    Add a number to put the last few side by side:
        draw 'search.svg'.
        draw 'both.html', 2.
    """
    file, *rest = operands(request.argument, ",")
    name = file_name_of(request.statement, file)
    count = rest[0] if rest else 1
    form, gallery = Format.of(name), conversation.gallery
    if form is None:
        message = "a picture's name ends in .html, .svg or .dot"
        raise refusal(request.typed, message, "For example: draw 'search.html'.")
    if len(rest) > 1 or type(count) is not int or not 1 <= count <= MOST_RUNS:
        message = f"after the file comes a number of runs, from 1 to {MOST_RUNS}"
        raise refusal(request.typed, message, "For example: draw 'both.html', 2.")
    if len(gallery.runs) < count:
        message = f"only {len(gallery.runs)} of the {count} runs" if gallery.runs else "nothing"
        verb = "have" if len(gallery.runs) > 1 else "has"
        raise refusal(request.typed, f"{message} {verb} been shown", 'Type "show QUERY." first.')
    gallery.write(name, form, count, conversation.workspace.folder)
    yield line(f"Wrote {name}.")
