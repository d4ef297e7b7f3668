package chart

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"

	ot "github.com/go-text/typesetting/font/opentype"
	raster "golang.org/x/image/vector"

	"github.com/wordloom/wordloom/internal/machine"
)

// density is the number of a PNG's pixels to one of the picture's, so that it is sharp in print.
const density = 2

// WritePNG draws the picture. It fails if no font has the shape of some label.
func (p *Picture) WritePNG(w io.Writer) error {
	if err := machine.Need(uint64(4*density*p.width*density*p.height), "the picture", "lower `width` and `height`, or write an .svg"); err != nil {
		return err
	}
	c := &canvas{RGBA: image.NewRGBA(image.Rect(0, 0, density*p.width, density*p.height))}
	draw.Draw(c.RGBA, c.Rect, image.White, image.Point{}, draw.Src)
	for _, l := range p.lines {
		c.line(l)
	}
	for _, d := range p.dots {
		c.dot(d)
	}
	for _, l := range p.labels {
		if !c.label(l) {
			return fmt.Errorf("no font on this system can draw %q; install one that can (on Debian, fonts-noto-cjk for Hangul and Han, "+
				"fonts-noto-core or fonts-symbola for others), or write an .svg, which leaves fonts to its viewer", l.word)
		}
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, c.RGBA)
}

type canvas struct {
	*image.RGBA
	pen  raster.Rasterizer
	area image.Rectangle // that the pen covers
}

// begin starts a shape that lies between two corners.
func (c *canvas) begin(low, high vector) {
	c.area = image.Rect(int(density*low.x)-1, int(density*low.y)-1, int(density*high.x)+2, int(density*high.y)+2).Intersect(c.Rect)
	c.pen.Reset(c.area.Dx(), c.area.Dy())
}

func (c *canvas) at(v vector) (x, y float32) {
	return float32(density*v.x - float64(c.area.Min.X)), float32(density*v.y - float64(c.area.Min.Y))
}

func (c *canvas) fill(colour color.RGBA) {
	c.pen.ClosePath()
	c.pen.Draw(c.RGBA, c.area, image.NewUniform(colour), image.Point{})
}

func (c *canvas) polygon(colour color.RGBA, corners ...vector) {
	low, high := corners[0], corners[0]
	for _, v := range corners {
		low, high = low.min(v), high.max(v)
	}
	c.begin(low, high)
	c.pen.MoveTo(c.at(corners[0]))
	for _, v := range corners[1:] {
		c.pen.LineTo(c.at(v))
	}
	c.fill(colour)
}

func (c *canvas) dot(d dot) {
	const corners = 20
	outline := make([]vector, corners)
	for i := range outline {
		outline[i] = d.moved(d.radius, 2*math.Pi*float64(i)/corners)
	}
	c.polygon(d.colour, outline...)
}

func (c *canvas) line(l line) {
	sin, cos := math.Sincos(math.Atan2(l.to.y-l.from.y, l.to.x-l.from.x))
	side := func(v vector, sign float64) vector { return vector{v.x - sign*sin*l.width/2, v.y + sign*cos*l.width/2} }
	c.polygon(l.colour, side(l.from, 1), side(l.to, 1), side(l.to, -1), side(l.from, -1))
}

// label reports whether every glyph has an outline.
func (c *canvas) label(l label) bool {
	c.begin(vector{l.x - l.size, l.y - 2*l.size}, vector{l.x + l.width + l.size, l.y + l.size})
	x := l.x
	for _, run := range l.runs {
		scale := l.size / float64(run.Face.Upem())
		for _, glyph := range run.Glyphs {
			outline, has := run.Face.GlyphDataOutline(glyph.GlyphID)
			if !has || glyph.GlyphID == 0 {
				return false
			}
			for _, s := range outline.Segments {
				var xs, ys [3]float32
				for i, a := range s.Args {
					xs[i], ys[i] = c.at(vector{x + l.pixels(glyph.XOffset) + scale*float64(a.X), l.y - l.pixels(glyph.YOffset) - scale*float64(a.Y)})
				}
				c.segment(s.Op, xs, ys)
			}
			x += l.pixels(glyph.Advance)
		}
	}
	c.fill(l.colour)
	return true
}

func (c *canvas) segment(op ot.SegmentOp, x, y [3]float32) {
	switch op {
	case ot.SegmentOpMoveTo:
		c.pen.ClosePath()
		c.pen.MoveTo(x[0], y[0])
	case ot.SegmentOpLineTo:
		c.pen.LineTo(x[0], y[0])
	case ot.SegmentOpQuadTo:
		c.pen.QuadTo(x[0], y[0], x[1], y[1])
	case ot.SegmentOpCubeTo:
		c.pen.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
	}
}
