"""A picture of a page as runs of words and ruling, by the models that come with RapidOCR."""

import math
import threading
from functools import cache
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from engine.reading.pdf.ocr.ink import Ink
from engine.reading.pdf.ocr.order import in_reading_order
from engine.reading.pdf.ruling import PageRuling
from engine.reading.pdf.runs import ILLEGIBLE, WordRun

SURE = 0.8  # The model's confidence in a line. Below it, too many letters are wrong for a quote.
SKEW = 0.3  # Degrees. Any more moves the end of a row to the height of the next.
BODY_SIZE = 10  # Points. The layout's distances are for type of about this size.
MARGIN, LONGEST_STRIP = 30, 4  # Pixels round the ink; the most that one side may be of the other.
SHORTEST_SIDE = 320
PAPER = 235  # Any lighter grey is no ink.
BUSY = threading.Lock()  # One page takes every core, and most of a gigabyte.


class SeenLine(NamedTuple):
    corners: Any  # Clockwise from the top left, in pixels.
    text: str
    confidence: float


@cache
def recogniser() -> Any:
    from rapidocr import RapidOCR

    settings = {"log_level": "critical", "text_score": 0, "use_cls": False, "max_side_len": 20_000}
    params = {f"Global.{name}": value for name, value in settings.items()}
    # The lines of a batch are padded to the longest, which costs more than batches save.
    return RapidOCR(params=params | {"Det.limit_side_len": SHORTEST_SIDE, "Rec.rec_batch_num": 1})


def recognised(picture: Image.Image) -> tuple[list[WordRun], PageRuling] | None:
    """None if little of it can be read. A line that cannot be read among others leaves a mark."""
    if not (inked := picture.convert("L").point(lambda grey: grey < PAPER).getbbox()):
        return [], PageRuling()
    picture, lines = upright(ImageOps.expand(picture.crop(inked), MARGIN, "white"))
    if legible_share(lines) < 0.5:
        return None
    ink = Ink(picture, median(side(line, 0, 3) for line in lines))
    kept = [line if line.confidence >= SURE else line._replace(text=ILLEGIBLE) for line in lines if is_text(line)]
    runs = [run for line in kept if (run := ink.run(line.text, line.corners))]
    if not runs:
        return None
    body = median(run.size for run in runs for _ in run.text)
    scale = BODY_SIZE / body
    for run in runs:
        # Sizes are measured from the ink, so only a clear difference counts.
        run.size = BODY_SIZE if run.size < 1.25 * body else round(run.size * scale / 3) * 3
        run.left, run.right, run.y = run.left * scale, run.right * scale, run.y * scale
        run.gaps = [(at, before * scale, after * scale) for at, before, after in run.gaps]
    return in_reading_order(runs), ink.ruling(scale)


def is_text(line: SeenLine) -> bool:
    """Specks are read as a letter or two, with little confidence."""
    return line.confidence >= SURE or side(line, 0, 1) > 1.5 * side(line, 0, 3) or line.text.isdigit()


def upright(picture: Image.Image) -> tuple[Image.Image, list[SeenLine]]:
    """Turns a page that was scanned on its side, askew or upside down, and reads it."""
    # The lie of a large page shows at half its size, in a quarter of the time.
    boxes = seen_in(picture.reduce(2 if min(picture.size) > 2 * SHORTEST_SIDE else 1), read=False)
    long = [box for box in boxes if not 2 / 3 < side(box, 0, 1) / max(1, side(box, 0, 3)) < 1.5]
    on_side = sum(side(box, 0, 3) > side(box, 0, 1) for box in long) > len(long) / 2
    long.sort(key=lambda box: -max(side(box, 0, 1), side(box, 0, 3)))
    skew = median([slope(box, on_side) for box in long[:15]] or [0])
    if angle := 90 * on_side + skew * (abs(skew) > SKEW):
        picture = picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    if legible_share(lines := seen_in(picture)) < 0.8:
        turned = picture.rotate(180)
        if legible_share(others := seen_in(turned)) > legible_share(lines):
            return turned, others
    return picture, lines


def seen_in(picture: Image.Image, read: bool = True) -> list[SeenLine]:
    """Finding the lines is quick, and reading them is not."""
    # The model enlarges a picture until its shorter side is long enough, so a narrow strip would fill the memory.
    shortest = min(SHORTEST_SIDE, max(picture.size) // LONGEST_STRIP)
    picture = ImageOps.expand(picture, (0, 0, *(max(0, shortest - side) for side in picture.size)), "white")
    with BUSY:
        found = recogniser()(np.ascontiguousarray(np.asarray(picture)[:, :, ::-1]), use_rec=read)
    if getattr(found, "boxes", None) is None:
        return []
    lines = zip(found.boxes, found.txts if read else [""] * len(found.boxes), found.scores, strict=True)
    return [SeenLine(corners, " ".join(text.split()), float(score)) for corners, text, score in lines]


def legible_share(lines: list[SeenLine]) -> float:
    """By length on the page, since a script that the model does not know gives few letters."""
    lengths = [(max(side(line, 0, 1), side(line, 0, 3)), line.confidence >= SURE) for line in lines]
    return sum(length for length, sure in lengths if sure) / (sum(length for length, _ in lengths) or 1)


def side(line: SeenLine, one: int, other: int) -> float:
    return math.dist(line.corners[one], line.corners[other])


def slope(line: SeenLine, on_side: bool) -> float:
    across, down = line.corners[3 if on_side else 1] - line.corners[0]
    return math.degrees(math.atan2(down, across)) - 90 * on_side
