"""How much of a page OCR reads rightly. Needs the extra `ocr`.

    python tests/bench/pdf_ocr.py PDFS

The first page of every sixth PDF in the folder is made into a scan: grey, 150 dots to the inch, one degree askew, as a
JPEG of quality 60. Its words are compared with those of the PDF's own text.
"""

import io
import re
import sys
import time
from collections import Counter
from pathlib import Path

import pypdfium2
from PIL import Image

from engine.reading.files import read_bytes, read_file
from store.records.options import Limits


def words(text):
    return Counter(re.findall(r"\w+(?:[.,]\d+)*", re.sub(r"\[\w+\]", "", text)))


def scan_of(path):
    picture, file = pypdfium2.PdfDocument(path)[0].render(150 / 72).to_pil().convert("L"), io.BytesIO()
    picture.rotate(1, Image.Resampling.BICUBIC, expand=True, fillcolor="white").save(file, "JPEG", quality=60)
    return file.getvalue()


def main(folder):
    paths, wanted, kept, spent = sorted(folder.glob("*.pdf"))[1::6], Counter(), Counter(), 0
    for path in paths:
        own, scan = words(read_file(path, Limits()).text.partition("\f")[0]), scan_of(path)
        started = time.process_time()
        kept += own & words(read_bytes(scan, path.as_uri(), Limits()).text)
        wanted, spent = wanted + own, spent + time.process_time() - started
    figures = (sum(count for word, count in each.items() if word[0].isdigit()) for each in (kept, wanted))
    print("| Pages | Words read rightly | Figures among them | Processor seconds a page |\n|---|---|---|---|")
    counts = f"{kept.total():,} of {wanted.total():,} | {' of '.join(map(str, figures))}"
    print(f"| {len(paths)} | {counts} | {spent / len(paths):.0f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
