package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-text/typesetting/fontscan"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/view/project"
)

func layOut(t *testing.T, texts ...string) *Picture {
	r, c := rand.New(rand.NewPCG(1, 2)), Chart{Arrows: [][2]int{{0, len(texts) - 1}}}
	for i, text := range texts {
		c.Words = append(c.Words, Word{text, project.Point{X: float32(r.NormFloat64()), Y: float32(r.NormFloat64())}, i, i < 3})
	}
	return testenv.Must(c.Layout())(t)
}

func TestLabelsDoNotOverlap(t *testing.T) {
	for _, n := range []int{1, 300, 5000} {
		var texts []string
		for i := range n {
			texts = append(texts, fmt.Sprint("word", i))
		}
		p := layOut(t, texts...)
		if len(p.labels)+p.Unlabelled != n || len(p.labels) < min(n, 200) || n <= 300 && p.Unlabelled > 0 {
			t.Errorf("%d words have %d labels, and %d are said to have none", n, len(p.labels), p.Unlabelled)
		}
		for i, a := range p.labels {
			for _, b := range p.labels[:i] {
				if a.x < b.x+b.width && b.x < a.x+a.width && a.y-0.9*a.size < b.y+0.25*b.size && b.y-0.9*b.size < a.y+0.25*a.size {
					t.Fatalf("%s overlaps %s", a.word, b.word)
				}
			}
		}
	}
}

func TestWordsStayTextInSVG(t *testing.T) {
	var out bytes.Buffer
	testenv.Check(t, layOut(t, "<script>", "a&b\"", "\xff\x00", "\uffff").WriteSVG(&out))
	var svg struct {
		Texts []string `xml:"text"`
	}
	testenv.Check(t, xml.Unmarshal(out.Bytes(), &svg))
	if want := []string{"<script>", "a&b\"", `\xff\x00`, `\uffff`}; !slices.Equal(svg.Texts, want) {
		t.Errorf("got %q", svg.Texts)
	}
}

func inkOf(t *testing.T, p *Picture) (ink int) {
	var out bytes.Buffer
	p.dots, p.lines = nil, nil
	testenv.Check(t, p.WritePNG(&out))
	picture := testenv.Must(png.Decode(&out))(t)
	for i := range picture.Bounds().Dx() * picture.Bounds().Dy() {
		if r, _, _, _ := picture.At(i%picture.Bounds().Dx(), i/picture.Bounds().Dx()).RGBA(); r < 0x8000 {
			ink++
		}
	}
	return ink
}

func TestPNGNeedsAFontOnlyForOtherScripts(t *testing.T) {
	defer func(old func(*fontscan.FontMap) error) { useSystemFonts = old }(useSystemFonts)
	useSystemFonts = func(*fontscan.FontMap) error { return nil }
	if ink := inkOf(t, layOut(t, "café")); ink < 200 {
		t.Errorf("a Latin word has %d pixels of ink", ink)
	}
	if err := layOut(t, "한국").WritePNG(io.Discard); err == nil || !strings.Contains(err.Error(), "fonts-noto-cjk") {
		t.Errorf("without a font, Hangul gave %v", err)
	}
}

func TestPNGFindsASystemFont(t *testing.T) {
	if layOut(t, "한").labels[0].runs[0].Glyphs[0].GlyphID == 0 {
		testenv.Missing(t, "a font with Hangul")
	}
	if simple, dense := inkOf(t, layOut(t, "이一")), inkOf(t, layOut(t, "뷁鬱")); dense < simple*3/2 {
		t.Errorf("simple glyphs have %d pixels of ink, and dense ones %d", simple, dense)
	}
}
