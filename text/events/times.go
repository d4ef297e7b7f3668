package events

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/text/source"
)

// instant is a cell of the column of times, as far as it can be read by itself.
// An [interpretation] turns it into seconds.
type instant struct {
	whole int64
	nanos int32
	// kind is one of the constants below, or else the place in the calendar of the
	// date from whose start whole counts.
	kind int32
}

const (
	timeAlone      = -1 - iota // a time of day without a date
	number                     // in a unit that the whole log must tell
	undecidedPoint             // 1375, written as 1.375
	undecidedComma             // 1375, written as 1,375
)

func (a instant) isNumber() bool { return a.kind <= number }

func (a instant) compare(b instant) int {
	if a.whole != b.whole {
		return cmp.Compare(a.whole, b.whole)
	}
	return cmp.Compare(a.nanos, b.nanos)
}

// since returns the seconds from b to a.
func (a instant) since(b instant) float64 {
	return float64(a.whole-b.whole) + float64(a.nanos-b.nanos)/1e9
}

// cell is a time as it is written, and where.
type cell struct {
	text, file string
	place      source.Place
}

func (c cell) String() string { return fmt.Sprintf("%s: %s: %.60q", c.file, c.place, c.text) }

// keepFirst makes the cell the example for a message, unless there is one.
func (c cell) keepFirst(example *string) {
	if *example == "" {
		*example = c.String()
	}
}

// clock parses the times of one log, and keeps what they show about each other.
type clock struct {
	calendar calendar
	marks    marks
	// A log has few shapes, so the spelling of each is looked for once.
	shapes map[string]spelling
	shape  []byte
	// Examples of cells.
	firstNumber, smallNumber, timeAlone string
}

// spelling is what a shape can be: a number with a decimal point or comma, or a time.
type spelling struct {
	point, comma bool
	layout       *layout
}

func newClock(order string) *clock {
	return &clock{calendar: calendar{asked: order, indexes: map[writtenDate]int32{}}, shapes: map[string]spelling{}}
}

func (c *clock) parse(cell cell) (instant, error) {
	cell.text = strings.TrimSpace(cell.text)
	if cell.text == "" {
		return instant{}, fmt.Errorf("%s has no time; fill in or remove the row", cell.place)
	}
	at, ok := c.read(cell)
	if !ok {
		return instant{}, fmt.Errorf("%s: %.60q is not a time, or has a part that is not understood; "+
			"give `order_by` a column of numbers, or of times such as 2024-01-31 09:30:00 +09:00", cell.place, cell.text)
	}
	if at.isNumber() {
		cell.keepFirst(&c.firstNumber)
		if at.whole < 1e7 {
			cell.keepFirst(&c.smallNumber)
		}
	}
	return at, nil
}

func (c *clock) read(cell cell) (at instant, ok bool) {
	if isInteger(cell.text) {
		n, err := strconv.ParseInt(cell.text, 10, 64)
		c.marks.bare = true
		return instant{whole: n, kind: number}, err == nil
	}
	s := c.spellingOf(cell.text)
	if s.point || s.comma {
		return c.marks.parse(cell, s.point, s.comma)
	}
	if s.layout == nil {
		return instant{}, false
	}
	at, ok = s.layout.timeOfDay(cell.text)
	if !ok {
		return instant{}, false
	}
	if s.layout.date == [3]span{} {
		cell.keepFirst(&c.timeAlone)
		at.kind = timeAlone
		return at, true
	}
	at.kind, ok = c.calendar.index(s.layout, cell)
	return at, ok
}

func isInteger(text string) bool {
	for _, c := range []byte(strings.TrimPrefix(text, "-")) {
		if c < '0' || c > '9' {
			return false
		}
	}
	return true
}

func (c *clock) spellingOf(text string) spelling {
	const longest, mostShapes = 200, 1 << 16
	if len(text) > longest {
		return spelling{}
	}
	c.shape = append(c.shape[:0], text...)
	for i, b := range c.shape {
		if b >= '1' && b <= '9' {
			c.shape[i] = '0'
		}
	}
	s, known := c.shapes[string(c.shape)]
	if known {
		return s
	}
	shape := string(c.shape)
	s = spelling{point: pointShape().MatchString(shape), comma: commaShape().MatchString(shape)}
	if !s.point && !s.comma {
		s.layout = findLayout(shape)
	}
	if len(c.shapes) == mostShapes {
		clear(c.shapes)
	}
	c.shapes[shape] = s
	return s
}
