"""Measures the dark pixels of a page. OCR gives only a loose box for each line, and tables need more."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from PIL import Image

from engine.reading import layout
from engine.reading.pdf.ruling import PageRuling, Stroke
from engine.reading.pdf.runs import WordRun

ASCENT, SQUARE_ASCENT = 0.72, 0.9  # The height of capitals, and of Chinese letters, in type sizes.


class Ink:
    """Places are in pixels, and heights grow upwards."""

    def __init__(self, picture: Image.Image, line_height: float) -> None:
        self.grey, self.line_height = np.asarray(picture.convert("L")), line_height
        # Against its surroundings, so that a shaded cell or a shadow is no ink.
        dark = cv2.adaptiveThreshold(
            self.grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 2 * int(line_height) + 3, 25
        )
        length = int(1.6 * line_height) + 2
        self.across = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((1, length | 1), np.uint8))
        self.down = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((length | 1, 1), np.uint8))
        self.ruled = cv2.dilate(cv2.bitwise_or(self.across, self.down), np.ones((3, 3), np.uint8))

    def ruling(self, scale: float) -> PageRuling:
        across = (Stroke(-(y + h / 2), x, x + w) for x, y, w, h in self.bars(self.across) if h < self.line_height / 2)
        down = (Stroke(x + w / 2, -(y + h), -y) for x, y, w, h in self.bars(self.down) if w < self.line_height / 2)
        scaled = [[Stroke(*(scale * each for each in line)) for line in lines] for lines in (across, down)]
        return PageRuling(scaled[0], scaled[1])

    def bars(self, mask: Any) -> Iterator[list[int]]:
        return (outline[:4].tolist() for outline in cv2.connectedComponentsWithStats(mask)[2][1:])

    def run(self, text: str, corners: Any) -> WordRun | None:
        """The line with its edges, its baseline, its size, and a gap for each of its spaces."""
        (left, top), (right, bottom) = np.maximum(corners.min(0), 0).astype(int), corners.max(0).astype(int)
        if not (crop := self.grey[top:bottom, left:right]).size:
            return None
        light = cv2.threshold(crop, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
        ink = (light == (light.mean() < 0.5)) & (self.ruled[top:bottom, left:right] == 0)
        if not ink.any():
            return WordRun(text, float(left), float(right), -float(bottom), float(bottom - top))
        rows = ink.sum(1)
        baseline = int(np.flatnonzero(rows >= 0.3 * rows.max())[-1]) + 1
        blank = np.flatnonzero(rows[: int(rows.argmax())] == 0)  # Above it lies the foot of the line before.
        ascent = baseline - (int(blank[-1]) + 1 if blank.size else 0)
        size = ascent / (SQUARE_ASCENT if layout.UNSPACED.search(text) else ASCENT)
        if not any(map(str.isalnum, text)):  # A dash stands at half height.
            baseline, size = baseline + int(0.2 * self.line_height), 0.6 * self.line_height
        inked = np.flatnonzero(ink.any(0)) + int(left)
        spaces = [index + 1 for index, letter in enumerate(text) if letter == " "]
        widest = sorted(np.argsort(-np.diff(inked), kind="stable")[: len(spaces)])
        gaps = [(at, float(inked[n] + 1), float(inked[n + 1])) for at, n in zip(spaces, widest, strict=False)]
        return WordRun(text, float(inked[0]), float(inked[-1] + 1), -float(top + baseline), max(size, 1), gaps=gaps)
