package events

import (
	"cmp"
	"fmt"
	"math"
)

// reading is one way to settle all that a log's times leave open.
type reading struct {
	dates []date
	order int // the place in dateOrders
	// pointGroups and commaGroups say that 1.375 and 1,375 are 1375.
	pointGroups, commaGroups bool
	// stamps are the ways in which numbers spell dates.
	stamps []stamp
	// unit is the nanoseconds in a unit of any other number, or 0 if each is a time
	// since 1970 in the unit that its size tells.
	unit int64
}

// seconds puts a time on the log's one scale.
func (r *reading) seconds(at instant) instant {
	switch {
	case at.kind >= 0:
		at.whole += r.dates[at.kind].midnight[r.order]
		return at
	case at.kind == timeAlone:
		return at
	case at.kind == undecidedPoint && !r.pointGroups, at.kind == undecidedComma && !r.commaGroups:
		at = inUnit(at, units["ms"]) // divides by 1000
	}
	if s, ok := r.stampOf(at.whole); ok {
		t, _ := s.read(at) // every number of its length was seen to fit
		return t
	}
	if r.unit == 0 {
		return inUnit(at, epochUnit(at.whole))
	}
	return inUnit(at, r.unit)
}

func (r *reading) stampOf(n int64) (s stamp, ok bool) {
	for _, s := range r.stamps {
		if s.hasLength(n) {
			return s, true
		}
	}
	return stamp{}, false
}

// doubt is another reading that the log allows, and the error to give if it
// leads to other sequences.
type doubt struct {
	change func(*reading)
	err    error
}

// judgement is the likeliest reading of a whole log, and the doubts about it.
type judgement struct {
	reading
	doubts []doubt
	// guessedSeconds says that nothing told the unit of the numbers.
	guessedSeconds bool
}

func (j *judgement) doubt(err error, change func(*reading)) {
	j.doubts = append(j.doubts, doubt{change, err})
}

// judge weighs what the times show about each other.
func (c *clock) judge(events pieces, cfg Config) (*judgement, error) {
	dated := len(c.calendar.dates) > 0
	if c.timeAlone != "" && (dated || c.firstNumber != "") {
		return nil, fmt.Errorf("%s has no date, unlike other times; write it as 2024-01-31 09:30:00", c.timeAlone)
	}
	if cfg.TimeUnit != "" && (dated || c.firstNumber == "") {
		return nil, fmt.Errorf("--time-unit is for a column of plain numbers, which %q is not", cfg.OrderBy)
	}
	orders, err := c.calendar.orders()
	if err != nil {
		return nil, err
	}
	j := &judgement{reading: reading{dates: c.calendar.dates, order: orders[0], unit: units[cfg.TimeUnit]}}
	for _, other := range orders[1:] {
		if err := c.calendar.doubt(j.order, other); err != nil {
			j.doubt(err, func(r *reading) { r.order = other })
		}
	}
	j.judgeMarks(c.marks)
	if c.firstNumber == "" || cfg.TimeUnit != "" {
		return j, nil
	}
	if err := j.judgeStamps(events, cfg, c.firstNumber); err != nil {
		return nil, err
	}
	j.judgeUnit(events, cfg, c.firstNumber)
	if dated && j.unit != 0 {
		return nil, fmt.Errorf("%s is a plain number among dates; write it as a date", cmp.Or(c.smallNumber, c.firstNumber))
	}
	return j, nil
}

// judgeMarks settles numbers such as 1,375 by those that can be read only one way.
func (j *judgement) judgeMarks(m marks) {
	const undecided = "%s could have decimals or thousands; write the column without marks between thousands, and with a decimal point"
	if m.decimalPoint != m.decimalComma {
		j.pointGroups = m.decimalComma
		j.commaGroups = m.decimalPoint
		return
	}
	grouped := m.padded && m.bare
	j.commaGroups = true
	if m.commaExample != "" && (!grouped || m.decimalComma) {
		j.doubt(fmt.Errorf(undecided, m.commaExample), func(r *reading) { r.commaGroups = false })
	}
	if m.pointExample != "" && (grouped || m.decimalComma) {
		j.doubt(fmt.Errorf(undecided, m.pointExample), func(r *reading) { r.pointGroups = true })
	}
}

// judgeStamps takes numbers for dates if all of their length spell one.
func (j *judgement) judgeStamps(events pieces, cfg Config, example string) error {
	const mostMisfits = 100 // after which the numbers are surely no dates
	for _, s := range stamps {
		var fits, misfits, others int
		var fit, misfit int64
		for e := range events.all {
			if e.at.kind != number || !s.hasLength(e.at.whole) {
				others++
			} else if _, ok := s.read(e.at); ok {
				fits++
				fit = e.at.whole
			} else {
				misfits++
				misfit = e.at.whole
			}
			if misfits > mostMisfits || s.order != "" && misfits+others > 0 {
				break
			}
		}
		_, taken := j.stampOf(fit)
		switch {
		case fits == 0:
		case s.order == "" && misfits == 0:
			j.stamps = append(j.stamps, s)
		case s.order == "" && fits > misfits && cfg.Gap > 0:
			return fmt.Errorf("%s and most others read as %s, but %d does not; correct it, or give --time-unit if they are not dates", example, s.digits, misfit)
		case misfits+others > 0:
		case s.order == cfg.DateOrder:
			j.stamps = []stamp{s}
			j.doubts = nil
			return nil
		case !taken && !isRecent(fit):
			j.doubt(fmt.Errorf("%s could be a date as %s; give --date-order %s if so, or else --time-unit", example, s.digits, s.order),
				func(r *reading) { r.stamps = []stamp{s} })
		}
	}
	return nil
}

// isRecent reports whether n is a time in 2001–2033 in seconds since 1970.
func isRecent(n int64) bool { return n >= 1e9 && n < 2e9 }

// judgeUnit finds the unit of the numbers that are no stamps.
func (j *judgement) judgeUnit(events pieces, cfg Config, example string) {
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	allTimes := true
	for e := range events.all {
		if _, isStamp := j.stampOf(e.at.whole); e.at.kind <= number && !isStamp {
			least = min(least, e.at.whole)
			most = max(most, e.at.whole)
			allTimes = allTimes && epochUnit(e.at.whole) != 0
		}
	}
	if allTimes {
		return
	}
	// One unit for all keeps their order, whatever they count.
	j.stamps = nil
	j.unit = epochUnit(most)
	if j.unit == 0 {
		j.unit = units["s"]
		j.guessedSeconds = true
	}
	const day1970, day2100 = 25569, 73051 // as spreadsheets count days
	if cfg.Gap > 0 && least >= day1970 && most < day2100 {
		j.doubt(fmt.Errorf("%s could count days, as a spreadsheet does, or seconds; say which with --time-unit days or s", example),
			func(r *reading) { r.unit = units["days"] })
	}
}
