#!/usr/bin/python3
"""Rebuild the embedded fonts from Debian's packages.

Needs python3-fonttools, fonts-inter, fonts-jetbrains-mono and fonts-droid-fallback.
The PDF writer reads only TrueType outlines, so Inter's cubic curves are converted.
Ligatures are dropped: a label must show the characters that were typed.
"""
from pathlib import Path

from fontTools import subset
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont, newTable

SYSTEM = Path("/usr/share/fonts")
ALPHABETS = [*range(0x20, 0x530), *range(0x1E00, 0x2800), 0xFFFD]


def everyday_ideographs():
    """Kana, punctuation and the ideographs of GB 2312, JIS X 0208 and Big5's first level."""
    def encodes(char, codec, limit=b"\xff"):
        return b"" < char.encode(codec, "ignore") < limit

    return [*range(0x3000, 0x3100), *range(0xFF00, 0xFFF0)] + [
        code for code in range(0x4E00, 0xA000)
        if encodes(chr(code), "gb2312") or encodes(chr(code), "shift_jis") or encodes(chr(code), "big5", b"\xc7")
    ]


def to_truetype(font):
    outlines, order = font.getGlyphSet(), font.getGlyphOrder()
    glyf = newTable("glyf")
    glyf.glyphOrder, glyf.glyphs = order, {}
    for name in order:
        pen = TTGlyphPen(outlines)
        outlines[name].draw(Cu2QuPen(pen, 1.0, reverse_direction=True))
        glyf.glyphs[name] = glyph = pen.glyph()
        glyph.recalcBounds(glyf)
        font["hmtx"][name] = (font["hmtx"][name][0], glyph.xMin)
    del font["CFF "]
    font["glyf"], font["loca"], font.sfntVersion = glyf, newTable("loca"), "\0\1\0\0"
    maxp = font["maxp"]
    maxp.tableVersion, maxp.maxZones = 0x10000, 1
    for field in ("TwilightPoints Storage FunctionDefs InstructionDefs StackElements "
                  "SizeOfInstructions ComponentElements").split():
        setattr(maxp, "max" + field, 0)


def build(source, name, characters):
    font = TTFont(SYSTEM / source, recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(
        layout_features=["kern", "mark", "mkmk"], hinting=False, name_IDs=["*"], notdef_outline=True))
    subsetter.populate(unicodes=characters)
    subsetter.subset(font)
    if "CFF " in font:
        to_truetype(font)
    font.save(Path(__file__).with_name(name))


build("opentype/inter/Inter-Regular.otf", "Inter-Regular.ttf", ALPHABETS)
build("opentype/inter/Inter-SemiBold.otf", "Inter-SemiBold.ttf", ALPHABETS)
build("truetype/jetbrains-mono/JetBrainsMono-Regular.ttf", "JetBrainsMono-Regular.ttf", ALPHABETS)
build("truetype/droid/DroidSansFallbackFull.ttf", "DroidSansFallback.ttf", everyday_ideographs())
