package events

import (
	"cmp"
	"fmt"
	"math"
)

// interpretation is one way to settle all that a log's times leave open.
type interpretation struct {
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
func (r *interpretation) seconds(at instant) instant {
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

func (r *interpretation) stampOf(n int64) (s stamp, ok bool) {
	for _, s := range r.stamps {
		if s.hasLength(n) {
			return s, true
		}
	}
	return stamp{}, false
}

// alternative is another interpretation that the log allows, and the error to give if it
// leads to other sequences.
type alternative struct {
	change func(*interpretation)
	err    error
}

// inference is the likeliest interpretation of a whole log, and the others that it allows.
type inference struct {
	interpretation
	alternatives []alternative
	// guessedSeconds says that nothing told the unit of the numbers.
	guessedSeconds bool
}

func (inf *inference) addAlternative(err error, change func(*interpretation)) {
	inf.alternatives = append(inf.alternatives, alternative{change, err})
}

// infer settles the order of dates, decimal marks and units from the whole log.
func (c *clock) infer(events eventList, cfg Config) (*inference, error) {
	dated := len(c.calendar.dates) > 0
	if c.timeAlone != "" && (dated || c.firstNumber != "") {
		return nil, fmt.Errorf("%s has no date, unlike other times; write it as 2024-01-31 09:30:00", c.timeAlone)
	}
	if cfg.TimeUnit != "" && (dated || c.firstNumber == "") {
		return nil, fmt.Errorf("`time_unit` is for a column of plain numbers, which %q is not", cfg.OrderBy)
	}
	orders, err := c.calendar.orders()
	if err != nil {
		return nil, err
	}
	inf := &inference{dates: c.calendar.dates, order: orders[0], unit: units[cfg.TimeUnit]}
	for _, other := range orders[1:] {
		if err := c.calendar.ambiguity(inf.order, other); err != nil {
			inf.addAlternative(err, func(r *interpretation) { r.order = other })
		}
	}
	inf.inferMarks(c.marks)
	if c.firstNumber == "" || cfg.TimeUnit != "" {
		return inf, nil
	}
	if err := inf.inferStamps(events, cfg, c.firstNumber); err != nil {
		return nil, err
	}
	inf.inferUnit(events, cfg, c.firstNumber)
	if dated && inf.unit != 0 {
		return nil, fmt.Errorf("%s is a plain number among dates; write it as a date", cmp.Or(c.smallNumber, c.firstNumber))
	}
	return inf, nil
}

// inferMarks settles numbers such as 1,375 by those that can be read only one way.
func (inf *inference) inferMarks(m marks) {
	const undecided = "%s could have decimals or thousands; write the column without marks between thousands, and with a decimal point"
	if m.decimalPoint != m.decimalComma {
		inf.pointGroups = m.decimalComma
		inf.commaGroups = m.decimalPoint
		return
	}
	grouped := m.padded && m.bare
	inf.commaGroups = true
	if m.commaExample != "" && (!grouped || m.decimalComma) {
		inf.addAlternative(fmt.Errorf(undecided, m.commaExample), func(r *interpretation) { r.commaGroups = false })
	}
	if m.pointExample != "" && (grouped || m.decimalComma) {
		inf.addAlternative(fmt.Errorf(undecided, m.pointExample), func(r *interpretation) { r.pointGroups = true })
	}
}

// inferStamps takes numbers for dates if all of their length spell one.
func (inf *inference) inferStamps(events eventList, cfg Config, example string) error {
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
		_, taken := inf.stampOf(fit)
		switch {
		case fits == 0:
		case s.order == "" && misfits == 0:
			inf.stamps = append(inf.stamps, s)
		case s.order == "" && fits > misfits && cfg.Gap > 0:
			return fmt.Errorf("%s and most others read as %s, but %d does not; correct it, or give `time_unit` if they are not dates", example, s.digits, misfit)
		case misfits+others > 0:
		case s.order == cfg.DateOrder:
			inf.stamps = []stamp{s}
			inf.alternatives = nil
			return nil
		case !taken && !isRecent(fit):
			inf.addAlternative(fmt.Errorf("%s could be a date as %s; give `date_order=%s` if so, or else `time_unit`", example, s.digits, s.order),
				func(r *interpretation) { r.stamps = []stamp{s} })
		}
	}
	return nil
}

// isRecent reports whether n is a time in 2001–2033 in seconds since 1970.
func isRecent(n int64) bool { return n >= 1e9 && n < 2e9 }

// inferUnit finds the unit of the numbers that are no stamps.
func (inf *inference) inferUnit(events eventList, cfg Config, example string) {
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	allTimes := true
	for e := range events.all {
		if _, isStamp := inf.stampOf(e.at.whole); e.at.isNumber() && !isStamp {
			least = min(least, e.at.whole)
			most = max(most, e.at.whole)
			allTimes = allTimes && epochUnit(e.at.whole) != 0
		}
	}
	if allTimes {
		return
	}
	// One unit for all keeps their order, whatever they count.
	inf.stamps = nil
	inf.unit = epochUnit(most)
	if inf.unit == 0 {
		inf.unit = units["s"]
		inf.guessedSeconds = true
	}
	const day1970, day2100 = 25569, 73051 // as spreadsheets count days
	if cfg.Gap > 0 && least >= day1970 && most < day2100 {
		inf.addAlternative(fmt.Errorf("%s could count days, as a spreadsheet does, or seconds; say which with `time_unit` days or s", example),
			func(r *interpretation) { r.unit = units["days"] })
	}
}
