"""Builds minimal PDF files for tests."""

import zlib


def build_page(text, left=72):
    """Return a content stream with a row for each line. Text in backticks is set in Courier."""
    rows = (
        " ".join(
            f"/{'Mono' if index % 2 else 'Serif'} 10 Tf ({part}) Tj"
            for index, part in enumerate(line.split("`"))
            if part
        )
        for line in text.split("\n")
    )
    return f"BT 12 TL {left} 720 Td {' T* '.join(rows)} ET"


def build_pdf(*content_streams, trailer=""):
    font = "<</Type/Font/Subtype/Type1/BaseFont/{}/Encoding/WinAnsiEncoding>>"
    fonts = f"/Serif{font.format('Times-Roman')}/Mono{font.format('Courier')}"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(content_streams)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(content_streams)}/MediaBox[0 0 612 792]>>",
    ]
    for content_stream in content_streams:
        stream = zlib.compress(content_stream.encode("cp1252")).decode("latin-1")
        objects += (
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<<{fonts}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Filter/FlateDecode/Length {len(stream)}>>stream\n{stream}\nendstream",
        )
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for object_id, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{object_id} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>"
    return f"{body}{table}{trailer}\nstartxref\n{len(body)}\n%%EOF".encode("latin-1")
