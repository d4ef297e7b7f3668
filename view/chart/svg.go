package chart

import (
	"bufio"
	"fmt"
	"html"
	"image/color"
	"io"
)

// WriteSVG writes the picture with its labels as text. Each has its width fixed,
// so they do not overlap in whatever font the viewer has.
func (p *Picture) WriteSVG(w io.Writer) error {
	out := bufio.NewWriter(w)
	put := func(format string, args ...any) { _, _ = fmt.Fprintf(out, format+"\n", args...) } // Flush reports it
	hex := func(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
	put(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="Helvetica, Arial, sans-serif" stroke-linecap="round" xml:space="preserve">`, p.width, p.height)
	put(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	for _, l := range p.lines {
		put(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" stroke-width="%g"/>`, l.from.x, l.from.y, l.to.x, l.to.y, hex(l.colour), l.width)
	}
	for _, d := range p.dots {
		put(`<circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s"/>`, d.x, d.y, d.radius, hex(d.colour))
	}
	for _, l := range p.labels {
		put(`<text x="%.1f" y="%.1f" font-size="%g" fill="%s" textLength="%.1f" lengthAdjust="spacingAndGlyphs">%s</text>`,
			l.x, l.y, l.size, hex(l.colour), l.width, html.EscapeString(l.word))
	}
	put(`</svg>`)
	return out.Flush()
}
