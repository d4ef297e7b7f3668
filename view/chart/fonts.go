package chart

import (
	"bytes"
	"cmp"
	"io"
	"log"
	"slices"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/math/fixed"
)

// fonts is the Go font, which is built in, and the system's for what that lacks.
type fonts struct {
	builtIn   *font.Face
	system    *fontscan.FontMap // nil until needed
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
}

// useSystemFonts is replaced by tests.
var useSystemFonts = func(m *fontscan.FontMap) error { return m.UseSystemFonts("") }

func newFonts() *fonts {
	face, _ := font.ParseTTF(bytes.NewReader(goregular.TTF)) // a test draws with it
	return &fonts{builtIn: face}
}

// ResolveFace implements [shaping.Fontmap].
func (f *fonts) ResolveFace(r rune) *font.Face {
	if _, has := f.builtIn.NominalGlyph(r); has {
		return f.builtIn
	}
	if f.system == nil {
		f.system = fontscan.NewFontMap(log.New(io.Discard, "", 0))
		_ = useSystemFonts(f.system) // without them the glyph is missing, which is reported
		f.system.SetQuery(fontscan.Query{Families: []string{"Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic", fontscan.SansSerif}})
	}
	f.system.SetScript(language.LookupScript(r))
	return cmp.Or(f.system.ResolveFace(r), f.builtIn)
}

// text is a word as glyphs, from left to right.
type text struct {
	word        string
	size, width float64
	runs        []shaping.Output
}

// shapingSize is large so that rounding to 1/64 does not show.
const shapingSize = 256

func (f *fonts) shape(word string, size float64) text {
	t := text{word: word, size: size}
	runes := []rune(word)
	input := shaping.Input{Text: runes, RunEnd: len(runes), Direction: di.DirectionLTR, Size: fixed.I(shapingSize)}
	for _, run := range f.segmenter.Split(input, f) {
		t.runs = append(t.runs, f.shaper.Shape(run))
		for _, glyph := range t.runs[len(t.runs)-1].Glyphs {
			if glyph.GlyphID == 0 { // an SVG's viewer may have it, and then it is most likely square
				t.width += size * float64(glyph.RunesCount()) / float64(glyph.GlyphsCount())
			} else {
				t.width += t.pixels(glyph.Advance)
			}
		}
	}
	if !slices.ContainsFunc(t.runs, func(run shaping.Output) bool { return run.Direction == di.DirectionLTR }) {
		slices.Reverse(t.runs)
	}
	return t
}

func (t *text) pixels(x fixed.Int26_6) float64 { return float64(x) / 64 * t.size / shapingSize }
