// Package chart draws maps of words as SVG or PNG, with labels that never overlap.
package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"math"

	"github.com/wordloom/wordloom/internal/display"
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

var leaderColour = color.RGBA{0xb4, 0xba, 0xc4, 255}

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
	room := newRoom(p.width, p.height)
	// Where there are more dots than labels can fit, labels go over them.
	crowded := len(c.Words)*1000 > p.width*p.height
	for i := 0; i < len(p.dots) && !crowded; i++ {
		d := p.dots[i]
		room.take(box{d.x - d.radius, d.y - d.radius, 2 * d.radius, 2 * d.radius})
	}
	for _, arrow := range c.Arrows {
		p.addArrow(p.dots[arrow[0]], p.dots[arrow[1]])
	}
	fonts, reach := newFonts(), 400.0
	if crowded {
		reach = 0
	}
	for i, word := range c.Words {
		size, d := 12.5, p.dots[i]
		if word.Strong {
			size = 17
		}
		if crowded && !room.isFree(box{d.x, d.y, 1, 1}) || !p.addLabel(room, d, fonts.shape(shorten(word.Text), size), reach) {
			p.Unlabelled++
		}
	}
	for i := 0; i < len(p.dots) && crowded; i++ {
		c := &p.dots[i].colour
		c.R, c.G, c.B = c.R/3+170, c.G/3+170, c.B/3+170
	}
	return p, nil
}

func shorten(word string) string {
	const longest = 40
	runes := []rune(display.Printable(word))
	if len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return string(runes)
}

// addDots stretches the words over the picture.
func (p *Picture) addDots(words []Word) {
	low, high := vector{math.Inf(1), math.Inf(1)}, vector{math.Inf(-1), math.Inf(-1)}
	for _, w := range words {
		x, y := float64(w.X), float64(w.Y)
		low, high = vector{min(low.x, x), min(low.y, y)}, vector{max(high.x, x), max(high.y, y)}
	}
	place := func(x, low, high float64, side int, margin float64) float64 {
		return float64(side)/2 + (x-(low+high)/2)/max(high-low, 1e-9)*(float64(side)-2*margin)
	}
	for _, w := range words {
		d := dot{radius: max(1.2, min(3, 150/math.Sqrt(float64(len(words))))), colour: palette[w.Group%len(palette)]}
		d.vector = vector{place(float64(w.X), low.x, high.x, p.width, 70), place(-float64(w.Y), -high.y, -low.y, p.height, 40)}
		if w.Strong {
			d.radius = 4.5
		}
		p.dots = append(p.dots, d)
	}
}

func (p *Picture) addArrow(from, to dot) {
	angle := math.Atan2(from.y-to.y, from.x-to.x)
	back := func(v vector, length, turn float64) vector {
		return vector{v.x + length*math.Cos(angle+turn), v.y + length*math.Sin(angle+turn)}
	}
	tip := back(to.vector, to.radius+2, 0)
	for _, end := range []vector{from.vector, back(tip, 11, 0.4), back(tip, 11, -0.4)} {
		p.lines = append(p.lines, line{end, tip, 1.4, from.colour})
	}
}

// addLabel looks for room in ever wider rings around a dot, up to reach. A
// label that is not next to its dot gets a line to it.
func (p *Picture) addLabel(room *room, d dot, t text, reach float64) bool {
	const step, turns = 6, 12
	height := 1.2 * t.size
	for gap := 0.0; gap <= reach; gap += step {
		for _, turn := range [turns]float64{0, 6, 9, 3, 11, 1, 7, 5, 10, 2, 8, 4} {
			sin, cos := math.Sincos(2 * math.Pi * turn / turns)
			near := vector{d.x + (d.radius+3+gap)*cos, d.y + (d.radius+3+gap)*sin}
			b := box{near.x + t.width*(max(-1, min(1, 2*cos))-1)/2, near.y + height*(max(-1, min(1, 2*sin))-1)/2, t.width, height}
			if !room.isFree(b) {
				continue
			}
			room.take(box{b.x - 2, b.y, b.width + 4, b.height})
			p.labels = append(p.labels, label{vector{b.x, b.y + 0.93*t.size}, t, d.colour})
			if gap > 0 {
				p.lines = append(p.lines, line{d.vector, near, 0.7, leaderColour})
			}
			return true
		}
	}
	return false
}
