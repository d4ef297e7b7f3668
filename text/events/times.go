package events

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// DateOrder says what comes first in a date such as 1/2/2024.
type DateOrder string

// The orders of a date.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// instant is a time in seconds since 1970, or any number to order by.
type instant struct {
	whole int64
	nanos int32
	// swapped is the days to add if a date that reads either way is day first.
	swapped int16
	plain   bool // it was written as a number
}

func (a instant) compare(b instant) int {
	return cmp.Or(cmp.Compare(a.whole, b.whole), cmp.Compare(a.nanos, b.nanos))
}

func (a instant) since(b instant) float64 {
	return float64(a.whole-b.whole) + float64(a.nanos-b.nanos)/1e9
}

// clock reads the times of one log, and keeps what they show about each other.
type clock struct {
	// Examples, with their places, of dates that can be read only one way, or both.
	dayFirst, monthFirst, ambiguous string
	// Of the plain numbers, counters are too small to be times since 1970, and
	// compactDays read as YYYYMMDD.
	counters, compactDays int
	dates                 int
	counter               string
	calendar              calendar
}

func (c *clock) parse(cell string, place func() string) (instant, error) {
	text := strings.TrimSpace(cell)
	example := func(into *string) {
		if *into == "" {
			*into = fmt.Sprintf("%s: %q", place(), text)
		}
	}
	if at, ok := parseNumber(text); ok {
		if _, isDay := compact(at, 19000000, "20060102"); isDay {
			c.compactDays++
		}
		if at.whole < 1e8 {
			c.counters++
			example(&c.counter)
		}
		return at, nil
	}
	c.dates++
	d := c.calendar.parse(text)
	monthFirst, dayFirst := d.monthFirst, d.dayFirst
	switch {
	case monthFirst.IsZero() && dayFirst.IsZero():
		return instant{}, fmt.Errorf("%q is not a time; give --order-by a column of numbers, or of dates such as 2024-01-31 09:30:00", text)
	case !d.numeric || monthFirst.Equal(dayFirst):
	case monthFirst.IsZero():
		example(&c.dayFirst)
		return fromTime(dayFirst), nil
	case dayFirst.IsZero():
		example(&c.monthFirst)
	default:
		example(&c.ambiguous)
		at := fromTime(monthFirst)
		at.swapped = int16(dayFirst.Sub(monthFirst) / (24 * time.Hour))
		return at, nil
	}
	return fromTime(monthFirst), nil
}

func fromTime(t time.Time) instant { return instant{whole: t.Unix(), nanos: int32(t.Nanosecond())} }

// settle puts all times on one scale, now that the whole log is known.
func (c *clock) settle(events pieces, order DateOrder, gap time.Duration) error {
	if c.dayFirst != "" && (c.monthFirst != "" || order == MonthFirst) || c.monthFirst != "" && order == DayFirst {
		return fmt.Errorf("%s does not fit the order of day and month elsewhere; write dates as 2024-01-31", cmp.Or(c.dayFirst, c.monthFirst))
	}
	if c.ambiguous != "" && order == "" && c.dayFirst == "" && c.monthFirst == "" && swapMatters(events, gap > 0) {
		return fmt.Errorf("%s could start with the day or with the month; say which with --date-order dmy or mdy", c.ambiguous)
	}
	days := c.counters > 0 && c.counters == c.compactDays
	if days {
		c.counters = 0
	}
	if c.counters > 0 && c.dates > 0 {
		return fmt.Errorf("%s is a plain number among dates; write it as a date", c.counter)
	}
	for e := range events.all {
		at := &e.at
		if order == DayFirst || c.dayFirst != "" {
			at.whole += int64(at.swapped) * 86400
		}
		if at.plain && c.counters == 0 {
			*at = sinceEpoch(*at)
		}
	}
	return nil
}

// swapMatters reports whether reading ambiguous dates day first would change
// the order of any two times, or if asked the time between them.
func swapMatters(events pieces, between bool) bool {
	var times []instant
	for e := range events.all {
		times = append(times, e.at)
	}
	slices.SortFunc(times, instant.compare)
	for i, b := range times[1:] {
		a := times[i]
		if a.swapped != b.swapped && (between || b.since(a)+86400*float64(b.swapped-a.swapped) <= 0) {
			return true
		}
	}
	return false
}

// sinceEpoch reads a number as YYYYMMDD or YYYYMMDDhhmmss, or else as seconds,
// milli-, micro- or nanoseconds since 1970: whichever comes before the year 5000.
func sinceEpoch(at instant) instant {
	if t, ok := compact(at, 19000000, "20060102"); ok {
		return t
	}
	if t, ok := compact(at, 19000000000000, "20060102150405"); ok {
		return t
	}
	for at.whole >= 1e11 {
		at.whole, at.nanos = at.whole/1000, int32(at.whole%1000*1e6)+at.nanos/1000
	}
	return at
}

// compact reads a number as a date of the two centuries from first.
func compact(at instant, first int64, layout string) (instant, bool) {
	if at.whole < first || at.whole >= first/19*21 {
		return at, false
	}
	t, err := time.Parse(layout, strconv.FormatInt(at.whole, 10))
	return instant{whole: t.Unix(), nanos: at.nanos}, err == nil
}
