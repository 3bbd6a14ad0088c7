"""PDFs written operator by operator, for tests of what stands where and of the order in which it is drawn."""

FONTS = (
    "/Plain<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    "/Bold<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold/Encoding/WinAnsiEncoding>>"
    "/Mono<</Type/Font/Subtype/Type1/BaseFont/Courier>>"
) + "".join(
    f"/{name}<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/UniJIS-UCS2-{way}/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]>>"
    for name, way in (("Japanese", "H"), ("Vertical", "V"))
)


def text(x, y, words, size=10, font="Plain", matrix="1 0 0 1"):
    code = words.encode("utf-16-be" if font in ("Japanese", "Vertical") else "cp1252")
    return f"BT /{font} {size} Tf {matrix} {x} {y} Tm <{code.hex()}> Tj ET "


def lines(x, y, *words, step=12, **style):
    return "".join(text(x, y - step * n, line, **style) for n, line in enumerate(words))


def cells(xs, y, *rows, step=14, **style):
    """One operator for each cell, row by row. A row's cells are parted by bars."""
    return [
        text(x, y - step * n, cell, **style)
        for n, row in enumerate(rows)
        for x, cell in zip(xs, row.split("|"), strict=False)
        if cell
    ]


def rule(x, y, far_x, far_y=None):
    return f"0.5 w {x} {y} m {far_x} {y if far_y is None else far_y} l S "


def picture(x, y, width, height):
    return f"q {width} 0 0 {height} {x} {y} cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID 00ff> EI Q "


def drawn(*pages, annotations=(), info=""):
    """Each page is a list of operators. The annotations lie on the first. PDFium rebuilds the table of offsets."""
    marks = " ".join(f"{3 + 2 * len(pages) + n} 0 R" for n in range(len(annotations)))
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    form = f"/AcroForm<</Fields[{marks}]>>" if any("/Widget" in each for each in annotations) else ""
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{form}>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 595 842]/Resources<</Font<<{FONTS}>>>>>>",
    ]
    for n, content in enumerate(map("".join, pages)):
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {4 + 2 * n} 0 R/Annots[{'' if n else marks}]>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    objects += [*(f"<</Type/Annot{each}>>" for each in annotations), f"<<{info}>>"]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info {len(objects)} 0 R>>\n%%EOF".encode()
