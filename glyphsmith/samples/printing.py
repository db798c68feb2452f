"""The handwriting sheet as a PDF."""

import io

import numpy as np
import zxingcpp
from reportlab.lib import pagesizes
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas

from glyphsmith.fit.library import plain_shape
from glyphsmith.frame import IDEOGRAPH_TOP_UNITS, UNITS_PER_EM, Placement, enclose
from glyphsmith.progress import Progress
from glyphsmith.samples import sheet
from glyphsmith.samples.sheet import Cell, Rect

PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
_GUIDE_GREY, _LABEL_GREY = 0.62, 0.2
_INSTRUCTIONS = (
    "Write each character in the box under its label, with a dark pen. Any box may stay empty.",
    "Letters stand on the lowest of the three lines, and capitals reach the highest.",
    "Photograph or scan the whole page, and run: glyphsmith make-font PHOTO",
)


def printed(pages: list[str], paper: str, progress: Progress) -> bytes:
    """Each of `pages` is the characters of one."""
    width, height = PAPERS[paper]
    buffer = io.BytesIO()
    canvas = Canvas(buffer, (width, height), bottomup=False, invariant=True)
    canvas.setTitle("glyphsmith handwriting sheet")
    for number, chars in enumerate(pages):
        canvas.translate((width - sheet.AREA.right * mm) / 2, (height - sheet.AREA.bottom * mm) / 2)
        canvas.scale(mm, mm)
        _heading(canvas, f"glyphsmith handwriting sheet, page {number + 1} of {len(pages)}")
        for place, square in enumerate(sheet.MARKERS):
            marker = sheet.marker_id(number, place)
            side = sheet.DICTIONARY.markerSize + 2
            _modules(canvas, sheet.DICTIONARY.generateImageMarker(marker, side), square)
        code = zxingcpp.create_barcode(sheet.code_of(chars), zxingcpp.QRCode, ec_level="M")
        _modules(canvas, np.asarray(code.to_image(add_quiet_zones=False)), sheet.CODE)
        canvas.setLineWidth(sheet.GUIDE_MM)
        canvas.setStrokeGray(_GUIDE_GREY)
        canvas.setFillGray(_LABEL_GREY)
        for cell in sheet.cells_for(chars):
            canvas.lines(cell.guides())
            _label(canvas, cell)
        canvas.showPage()
        progress("Drawing the sheet", number + 1, len(pages))
    canvas.save()
    return buffer.getvalue()


def _heading(canvas: Canvas, title: str) -> None:
    canvas.setFont("Helvetica-Bold", 4.2)
    canvas.drawString(13, 4, title)
    canvas.setFont("Helvetica", 3.1)
    for number, line in enumerate(_INSTRUCTIONS):
        canvas.drawString(13, 9.5 + 4.2 * number, line)


def _modules(canvas: Canvas, image: np.ndarray, square: Rect) -> None:
    """Its black pixels as one path, so that no seams show between them."""
    side = (square.right - square.left) / len(image)
    path = canvas.beginPath()
    for row, column in np.argwhere(image == 0).tolist():
        path.rect(square.left + column * side, square.top + row * side, side, side)
    canvas.drawPath(path, stroke=0, fill=1, fillMode=FILL_NON_ZERO)


def _label(canvas: Canvas, cell: Cell) -> None:
    """As outlines, so the PDF needs no font for it. Failing that, its code point."""
    label = cell.label
    if not (shape := plain_shape(cell.char)):
        code = f"{ord(cell.char):04X}"
        canvas.setFont("Helvetica", 1.6)
        canvas.drawString(label.left, label.top + 1.5, f"U+{code[:-3]}")
        canvas.drawString(label.left, label.bottom - 0.2, code[-3:])
        return
    shape = shape.placed(enclose(shape.box)).simplified(3.0)
    scale = (label.bottom - label.top) / UNITS_PER_EM
    place = Placement(
        scale, label.left - scale * 100, label.top + scale * (IDEOGRAPH_TOP_UNITS - 40)
    )
    path = canvas.beginPath()
    for first, *rest in (p.tolist() for p in shape.scaled(1, -1).placed(place).polygons()):
        path.moveTo(*first)
        for point in rest:
            path.lineTo(*point)
        path.close()
    canvas.drawPath(path, stroke=0, fill=1, fillMode=FILL_NON_ZERO)
