package nextitem

import (
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/transitions"
)

// plan is all of a batch that does not depend on the vectors, and so can be made ahead.
type plan struct {
	*trainer
	events   []uint32
	examples []example
	roles    []role
	// The scores' column 0 is the target's. Each other has a negative, or is unused.
	negatives    []uint32
	columnOffset []float32
	eventColumn  []uint16 // 0 for an event whose item is no negative
	changes      [shards]changes
}

// example predicts events[target] from the events [first, target).
type example struct {
	first, target int
	mask          []float32
}

// role says that an event is in the history of the examples [from, to), and perhaps the target of the one before.
type role struct {
	event, from, to int
	isTarget        bool
}

// changes lists items, each with a row of the gradients.
type changes struct{ items, rows []uint32 }

func newPlan(t *trainer) *plan { return &plan{trainer: t, columnOffset: make([]float32, t.columns())} }

// prepare plans the batch of some runs.
func (p *plan) prepare(s *scratch, runs []int, r random.Stream) {
	for shard := range p.changes {
		c := &p.changes[shard]
		c.items, c.rows = c.items[:0], c.rows[:0]
	}
	p.readRuns(runs, random.New(r.At(1<<32)))
	if len(p.examples) == 0 {
		return
	}
	p.findRoles()
	p.drawNegatives(s.columnOf, r)
}

// readRuns lists the examples of some runs. An item that is in its own recent
// history is no target, since it would never be recommended.
func (p *plan) readRuns(runs []int, dropout random.Stream) {
	p.events, p.examples = p.events[:0], p.examples[:0]
	for _, run := range runs {
		from, to := run*runLength, min(len(p.stream), (run+1)*runLength)
		start := from
		for start > max(0, from-p.Window) && p.stream[start-1] != transitions.Break {
			start--
		}
		sequence := len(p.events) // where the current one starts
		p.events = append(p.events, p.stream[start:from]...)
		for _, item := range p.stream[from:to] {
			target := len(p.events)
			if item == transitions.Break {
				sequence = target
				continue
			}
			if first := max(sequence, target-p.Window); first < target && !slices.Contains(p.events[first:], item) {
				p.examples = append(p.examples, example{first, target, p.masks[dropout.At(uint64(len(p.examples)))%maskStarts:]})
			}
			p.events = append(p.events, item)
		}
	}
}

// findRoles lists the events that are part of any example.
func (p *plan) findRoles() {
	p.roles = p.roles[:0]
	from, to := 0, 0
	for event, item := range p.events {
		isTarget := from < len(p.examples) && p.examples[from].target == event
		if isTarget {
			from++
		}
		for to < len(p.examples) && p.examples[to].first <= event {
			to++
		}
		if isTarget || from < to {
			p.roles = append(p.roles, role{event, from, to, isTarget})
			p.change(item, p.outputRows()+event)
		}
	}
}

// drawNegatives gives each item that is drawn one column, however often that is.
// columnOf has a zero for each item, before and after.
func (p *plan) drawNegatives(columnOf []uint16, r random.Stream) {
	p.negatives, p.eventColumn = p.negatives[:0], p.eventColumn[:0]
	draws := p.columnOffset
	clear(draws)
	for i := range uint64(p.Negative) {
		item := p.noise.Draw(r.At(i))
		if columnOf[item] == 0 {
			p.negatives = append(p.negatives, item)
			columnOf[item] = uint16(len(p.negatives))
		}
		draws[columnOf[item]]++
	}
	for _, item := range p.events {
		p.eventColumn = append(p.eventColumn, columnOf[item])
	}
	for i, item := range p.negatives {
		p.columnOffset[1+i] = p.offsets[item] + float32(math.Log(float64(draws[1+i])))
		p.change(item, 1+i)
		columnOf[item] = 0
	}
	for column := 1 + len(p.negatives); column < len(p.columnOffset); column++ {
		p.columnOffset[column] = simd.Lowest
	}
}

func (p *plan) change(item uint32, row int) {
	if item >= p.frozen {
		c := &p.changes[item%shards]
		c.items = append(c.items, item)
		c.rows = append(c.rows, uint32(row))
	}
}
