package chart

import (
	"image"
	"math"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"syncscope/assets"
)

const (
	subpixels = 4     // horizontal positions at which a glyph is rendered
	maxMasks  = 20000 // the cache starts afresh beyond this
)

// fontSet is the embedded fonts and what has been worked out from them. Text is set without kerning, as the PDF
// writer sets it, so that every format agrees on widths.
type fontSet struct {
	faces [ideographs + 1]*sfnt.Font
	ascii [ideographs][unicode.MaxASCII]glyph

	mu    sync.Mutex
	masks map[maskKey]*image.Alpha
}

// glyph is what a character is drawn with.
type glyph struct {
	advance float64 // in font sizes
	char    rune    // the replacement character, if no font has the one asked for
	index   sfnt.GlyphIndex
	face    Face
}

type maskKey struct {
	size   fixed.Int26_6
	offset int // in subpixels
	index  sfnt.GlyphIndex
	face   Face
}

func (f Face) file() []byte {
	return [...][]byte{assets.FontRegular, assets.FontSemiBold, assets.FontMono, assets.FontIdeographs}[f]
}

var fonts = sync.OnceValue(func() *fontSet {
	set := &fontSet{masks: map[maskKey]*image.Alpha{}}
	for face := range ideographs + 1 {
		parsed, err := sfnt.Parse(face.file())
		if err != nil {
			panic("an embedded font is damaged: " + err.Error())
		}
		set.faces[face] = parsed
	}
	for face := range ideographs {
		for r := range rune(unicode.MaxASCII) {
			set.ascii[face][r] = set.find(face, r)
		}
	}
	return set
})

func (s *fontSet) glyph(face Face, r rune) glyph {
	if r < unicode.MaxASCII {
		return s.ascii[face][r]
	}
	return s.find(face, r)
}

func (s *fontSet) find(preferred Face, r rune) glyph {
	for _, face := range [...]Face{preferred, Regular, Mono, ideographs} {
		if g, ok := s.lookUp(face, r); ok {
			return g
		}
	}
	g, _ := s.lookUp(Mono, unicode.ReplacementChar)
	g.advance = 1 // room for the real character, which a viewer of an SVG may have
	return g
}

func (s *fontSet) lookUp(face Face, r rune) (glyph, bool) {
	var buffer sfnt.Buffer
	f := s.faces[face]
	index, err := f.GlyphIndex(&buffer, r)
	if err != nil || index == 0 {
		return glyph{}, false
	}
	em := fixed.Int26_6(f.UnitsPerEm())
	advance, err := f.GlyphAdvance(&buffer, index, em, font.HintingNone)
	return glyph{float64(advance) / float64(em), r, index, face}, err == nil
}

// mask is a glyph's coverage, with its bounds relative to the pen. Callers must not change it.
func (s *fontSet) mask(g glyph, size float64, offset int) *image.Alpha {
	key := maskKey{fixed.Int26_6(math.Round(size * 64)), offset, g.index, g.face}
	s.mu.Lock()
	defer s.mu.Unlock()
	mask, ok := s.masks[key]
	if !ok {
		if len(s.masks) >= maxMasks {
			clear(s.masks)
		}
		mask = s.render(key)
		s.masks[key] = mask
	}
	return mask
}

func (s *fontSet) render(key maskKey) *image.Alpha {
	segments, err := s.faces[key.face].LoadGlyph(nil, key.index, key.size, nil)
	if err != nil || len(segments) == 0 {
		return &image.Alpha{}
	}
	b := segments.Bounds()
	area := image.Rect(b.Min.X.Floor(), b.Min.Y.Floor(), b.Max.X.Ceil()+1, b.Max.Y.Ceil())
	at := func(p fixed.Point26_6) (x, y float32) {
		return float32(p.X)/64 - float32(area.Min.X) + float32(key.offset)/subpixels, float32(p.Y)/64 - float32(area.Min.Y)
	}
	path := vector.NewRasterizer(area.Dx(), area.Dy())
	for _, segment := range segments {
		x, y := at(segment.Args[0])
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			path.MoveTo(x, y)
		case sfnt.SegmentOpLineTo:
			path.LineTo(x, y)
		default: // TrueType has no cubic curves
			endX, endY := at(segment.Args[1])
			path.QuadTo(x, y, endX, endY)
		}
	}
	mask := image.NewAlpha(area)
	path.Draw(mask, area, image.Opaque, image.Point{})
	return mask
}
