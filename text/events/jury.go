package events

import (
	"maps"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/text/source"
)

// How times are read depends on the whole log, which no machine of a cluster sees. So
// each keeps the few cells that tell anything, and all infer from those of all.

// witness is such a cell.
type witness struct {
	Text, File string
	Place      source.Place
}

// jury picks the witnesses among cells: each that teaches its clock something, and
// of each class of numbers the first ones, the least and the greatest.
type jury struct {
	clock   *clock
	heard   []heard
	classes map[numberClass]*extremes
	count   int
}

type heard struct {
	witness
	at     instant
	number int // among all cells
}

// numberClass is all that inference asks of a number but its size.
type numberClass struct {
	kind          int32
	unit          int64
	lengths, fits uint32 // a bit for each of the stamps
}

type extremes struct {
	count       int
	least, most heard
}

func newJury(dateOrder string) *jury {
	return &jury{clock: newClock(dateOrder), classes: map[numberClass]*extremes{}}
}

// knowledge is what a clock has learned, in a form that can be compared.
type knowledge struct {
	marks                               marks
	dates                               int
	firstNumber, smallNumber, timeAlone string
}

func (c *clock) knowledge() knowledge {
	return knowledge{c.marks, len(c.calendar.dates), c.firstNumber, c.smallNumber, c.timeAlone}
}

func classOf(at instant) numberClass {
	class := numberClass{kind: at.kind, unit: epochUnit(at.whole)}
	for i, s := range stamps {
		if !s.hasLength(at.whole) {
			continue
		}
		class.lengths |= 1 << i
		if _, fits := s.read(at); fits {
			class.fits |= 1 << i
		}
	}
	return class
}

func (j *jury) hear(c cell) error {
	const firstOfClass = 1000 // well above the misfits that inference puts up with
	before := j.clock.knowledge()
	at, err := j.clock.parse(c)
	if err != nil {
		return err
	}
	j.count++
	keep := func() heard { return heard{witness{strings.Clone(c.text), c.file, c.place}, at, j.count} }
	tells := j.clock.knowledge() != before
	if at.isNumber() {
		class := classOf(at)
		e := j.classes[class]
		switch {
		case e == nil:
			e = &extremes{least: keep(), most: keep()}
			j.classes[class] = e
		case at.whole < e.least.at.whole:
			e.least = keep()
		case at.whole > e.most.at.whole:
			e.most = keep()
		}
		e.count++
		tells = tells || e.count <= firstOfClass
	}
	if tells {
		j.heard = append(j.heard, keep())
	}
	return nil
}

func (j *jury) hearAll(witnesses []witness) error {
	for _, w := range witnesses {
		if err := j.hear(cell{w.Text, w.File, w.Place}); err != nil {
			return err
		}
	}
	return nil
}

// chosen returns the cells that were kept, in their order.
func (j *jury) chosen() []heard {
	all := slices.Clone(j.heard)
	for e := range maps.Values(j.classes) {
		all = append(all, e.least, e.most)
	}
	slices.SortFunc(all, func(a, b heard) int { return a.number - b.number })
	return slices.Compact(all)
}

func (j *jury) witnesses() (witnesses []witness) {
	for _, h := range j.chosen() {
		witnesses = append(witnesses, h.witness)
	}
	return witnesses
}

func (j *jury) infer(cfg Config) (*inference, error) {
	var events []event
	for _, h := range j.chosen() {
		events = append(events, event{at: h.at})
	}
	return j.clock.infer(eventList{events}, cfg)
}
