package chart

import (
	"image/color"
	"math"

	"github.com/wordloom/wordloom/internal/display"
)

const (
	fontSize, strongFontSize = 12.5, 17
	maxLabelLength           = 40 // in characters
	// maxGap is how far a label may be from its dot.
	maxGap = 400
	// A picture with fewer pixels for each word is crowded: most labels cannot fit.
	pixelsPerWord = 1000
)

// leaderColour is that of the line from a dot to a distant label.
var leaderColour = color.RGBA{0xb4, 0xba, 0xc4, 255}

// addLabels labels the dots in turn, while there is room. In a crowded picture a
// label stays next to its dot, and goes over other dots, which are made pale.
func (p *Picture) addLabels(words []Word) {
	crowded := len(words)*pixelsPerWord > p.width*p.height
	taken := newMask(p.width, p.height)
	gap := 0.0
	if !crowded {
		gap = maxGap
		for _, d := range p.dots {
			taken.add(box{d.x - d.radius, d.y - d.radius, 2 * d.radius, 2 * d.radius})
		}
	}
	fonts := newFonts()
	for i, word := range words {
		d := p.dots[i]
		size := fontSize
		if word.Strong {
			size = strongFontSize
		}
		covered := crowded && !taken.isFree(box{d.x, d.y, 1, 1})
		if covered || !p.addLabel(taken, d, fonts.shape(shorten(word.Text), size), gap) {
			p.Unlabelled++
		}
		if crowded {
			p.dots[i].colour = pale(d.colour)
		}
	}
}

// pale mixes a colour with two parts of white.
func pale(c color.RGBA) color.RGBA { return color.RGBA{c.R/3 + 170, c.G/3 + 170, c.B/3 + 170, c.A} }

func shorten(word string) string {
	runes := []rune(display.Printable(word))
	if len(runes) > maxLabelLength {
		return string(runes[:maxLabelLength-1]) + "…"
	}
	return string(runes)
}

// labelDirections are in twelfths of a turn: right, left, above and below, and then those between.
var labelDirections = []float64{0, 6, 9, 3, 11, 1, 7, 5, 10, 2, 8, 4}

// addLabel looks for room in ever wider rings around a dot, up to widestGap. A
// label that is not next to its dot gets a line to it.
func (p *Picture) addLabel(taken *mask, d dot, t text, widestGap float64) bool {
	const ringStep, lineHeight, ascent = 6, 1.2, 0.93
	height := lineHeight * t.size
	for gap := 0.0; gap <= widestGap; gap += ringStep {
		for _, twelfths := range labelDirections {
			sin, cos := math.Sincos(2 * math.Pi * twelfths / 12)
			distance := d.radius + 3 + gap
			anchor := vector{d.x + distance*cos, d.y + distance*sin}
			b := box{anchor.x - t.width*shareBefore(cos), anchor.y - height*shareBefore(sin), t.width, height}
			if !taken.isFree(b) {
				continue
			}
			taken.add(box{b.x - 2, b.y, b.width + 4, b.height}) // with a space on each side
			p.labels = append(p.labels, label{vector{b.x, b.y + ascent*t.size}, t, d.colour})
			if gap > 0 {
				p.lines = append(p.lines, line{d.vector, anchor, 0.7, leaderColour})
			}
			return true
		}
	}
	return false
}

// shareBefore returns how much of a label lies before its anchor on one axis, so
// that it extends away from its dot: 0 in the direction 1, ½ in 0, and 1 in −1.
func shareBefore(direction float64) float64 { return (1 - max(-1, min(1, 2*direction))) / 2 }
