// Package chart draws maps of words as SVG or PNG, with labels that never overlap.
package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"math"

	"github.com/wordloom/wordloom/view/project"
)

// Defaults and limits of a chart's size, in pixels.
const (
	DefaultWidth  = 1200
	DefaultHeight = 800
	MinSide       = 200
	MaxSide       = 6000
)

// Word is a dot with a label.
type Word struct {
	Text string
	project.Point
	// Group picks the colour.
	Group int
	// Strong marks a word that the chart is about.
	Strong bool
}

// Chart is what to draw.
type Chart struct {
	// Words come in the order of their claim to a label.
	Words []Word
	// Arrows go from one of the words to another.
	Arrows        [][2]int
	Width, Height int
}

// palette has colours that differ clearly and can be read on white.
var palette = []color.RGBA{
	{0x1f, 0x63, 0xc6, 255}, {0xd1, 0x49, 0x0b, 255}, {0x16, 0x80, 0x3c, 255}, {0x8e, 0x3b, 0xc9, 255},
	{0xc2, 0x1f, 0x5e, 255}, {0x0b, 0x7f, 0x8c, 255}, {0x94, 0x6b, 0x00, 255}, {0x4b, 0x55, 0x68, 255},
	{0x5c, 0x7f, 0x0a, 255}, {0x43, 0x38, 0xa8, 255}, {0x8c, 0x4a, 0x2f, 255}, {0xb8, 0x36, 0xa8, 255},
}

// Picture is a chart that has been laid out.
type Picture struct {
	// Unlabelled counts the words whose labels found no room.
	Unlabelled int

	width, height int
	lines         []line
	dots          []dot
	labels        []label
}

type (
	vector struct{ x, y float64 }

	line struct {
		from, to vector
		width    float64
		colour   color.RGBA
	}
	dot struct {
		vector
		radius float64
		colour color.RGBA
	}
	// label starts at the left end of its baseline.
	label struct {
		vector
		text
		colour color.RGBA
	}
)

// Layout places the dots, arrows and labels.
func (c Chart) Layout() (*Picture, error) {
	p := &Picture{width: cmp.Or(c.Width, DefaultWidth), height: cmp.Or(c.Height, DefaultHeight)}
	if min(p.width, p.height) < MinSide || max(p.width, p.height) > MaxSide {
		return nil, fmt.Errorf("the size is %d × %d, but each side must be from %d to %d", p.width, p.height, MinSide, MaxSide)
	}
	p.addDots(c.Words)
	for _, arrow := range c.Arrows {
		p.addArrow(p.dots[arrow[0]], p.dots[arrow[1]])
	}
	p.addLabels(c.Words)
	return p, nil
}

// addDots stretches the words over the picture, with y upwards.
func (p *Picture) addDots(words []Word) {
	const sideMargin, topMargin, strongRadius = 70, 40, 4.5
	low, high := vector{math.Inf(1), math.Inf(1)}, vector{math.Inf(-1), math.Inf(-1)}
	for _, w := range words {
		v := vector{float64(w.X), float64(w.Y)}
		low, high = low.min(v), high.max(v)
	}
	stretch := func(x, low, high float64, side int, margin float64) float64 {
		return float64(side)/2 + (x-(low+high)/2)/max(high-low, 1e-9)*(float64(side)-2*margin)
	}
	radius := max(1.2, min(3, 150/math.Sqrt(float64(len(words))))) // the more dots, the smaller
	for _, w := range words {
		d := dot{radius: radius, colour: palette[w.Group%len(palette)],
			x: stretch(float64(w.X), low.x, high.x, p.width, sideMargin),
			y: stretch(-float64(w.Y), -high.y, -low.y, p.height, topMargin)}
		if w.Strong {
			d.radius = strongRadius
		}
		p.dots = append(p.dots, d)
	}
}

// addArrow adds a shaft and two barbs, which meet just short of the second dot.
func (p *Picture) addArrow(from, to dot) {
	const barbLength, barbAngle, width = 11, 0.4, 1.4
	backwards := math.Atan2(from.y-to.y, from.x-to.x)
	tip := to.moved(to.radius+2, backwards)
	for _, end := range []vector{from.vector, tip.moved(barbLength, backwards+barbAngle), tip.moved(barbLength, backwards-barbAngle)} {
		p.lines = append(p.lines, line{end, tip, width, from.colour})
	}
}

func (v vector) min(other vector) vector { return vector{min(v.x, other.x), min(v.y, other.y)} }

func (v vector) max(other vector) vector { return vector{max(v.x, other.x), max(v.y, other.y)} }

// moved returns the place at a distance from v, in the direction of an angle.
func (v vector) moved(distance, angle float64) vector {
	sin, cos := math.Sincos(angle)
	return vector{v.x + distance*cos, v.y + distance*sin}
}
