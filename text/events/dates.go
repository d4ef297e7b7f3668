package events

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// The values of [Config.DateOrder].
const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
	yearFirst  = "ymd"
)

var dateOrders = [...]string{monthFirst, dayFirst, yearFirst}

const secondsPerDay = 24 * 60 * 60

// calendar holds the different dates of a log, which are few.
type calendar struct {
	asked   string
	dates   []date
	indexes map[writtenDate]int32
}

// writtenDate is a date's three numbers, and what their spelling tells of them.
type writtenDate struct {
	numbers           [3]int16
	unordered, dotted bool
}

// date is a writtenDate under each of dateOrders.
type date struct {
	possible [len(dateOrders)]bool
	midnight [len(dateOrders)]int64 // in seconds since 1970
	example  string
}

// index returns the place in c.dates of a cell's date, unless no order allows it.
func (c *calendar) index(l *layout, cell cell) (index int32, ok bool) {
	written := writtenDate{unordered: l.unordered, dotted: l.dotted}
	for i, number := range l.date {
		written.numbers[i] = int16(number.in(cell.text))
	}
	written.numbers[1] += int16(l.namedMonth)
	if index, known := c.indexes[written]; known {
		return index, true
	}
	d := date{example: cell.String()}
	for i, order := range dateOrders {
		year, month, day := 0, 1, 2 // the place of each
		switch {
		case l.unordered && order == dayFirst:
			year, day = 2, 0
		case l.unordered && order == monthFirst:
			if l.dotted && c.asked != monthFirst { // no country puts the month first with dots
				continue
			}
			year, month, day = 2, 0, 1
		}
		if l.date[year].len() > 1 {
			d.midnight[i], d.possible[i] = midnight(fullYear(int(written.numbers[year])), int(written.numbers[month]), int(written.numbers[day]))
		}
	}
	if !slices.Contains(d.possible[:], true) {
		return 0, false
	}
	index = int32(len(c.dates))
	c.indexes[written] = index
	c.dates = append(c.dates, d)
	return index, true
}

// fullYear puts a year of two digits in 1969–2068, as POSIX does.
func fullYear(year int) int {
	if year < 100 {
		return 1969 + (year+31)%100
	}
	return year
}

// midnight returns the start of a day in seconds since 1970, if there is such a day.
func midnight(year, month, day int) (seconds int64, ok bool) {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return t.Unix(), year >= 1000 && month >= 1 && month <= 12 && t.Day() == day
}

// orders returns the places in dateOrders of the orders that every date allows.
func (c *calendar) orders() ([]int, error) {
	orders := []int{0, 1, 2}
	if c.asked != "" {
		orders = []int{slices.Index(dateOrders[:], c.asked)}
	}
	for _, d := range c.dates {
		orders = slices.DeleteFunc(orders, func(order int) bool { return !d.possible[order] })
		if len(orders) == 0 && c.asked != "" {
			return nil, fmt.Errorf("%s does not fit `date_order=%s`", d.example, c.asked)
		}
		if len(orders) == 0 {
			return nil, fmt.Errorf("%s does not fit the order of day and month elsewhere; write dates as 2024-01-31", d.example)
		}
	}
	// Days of the month, if taken for years, spread a log over up to 30 years.
	// A log with true years of 01 to 31 does not reach so far.
	const unlikelyYears = 27
	likely := slices.DeleteFunc(slices.Clone(orders), func(order int) bool { return c.yearsSpanned(order) >= unlikelyYears })
	if len(likely) > 0 {
		return likely, nil
	}
	return orders, nil
}

// yearsSpanned returns the last year less the first.
func (c *calendar) yearsSpanned(order int) int {
	first, last := math.MaxInt, 0
	for _, d := range c.dates {
		year := time.Unix(d.midnight[order], 0).UTC().Year()
		first = min(first, year)
		last = max(last, year)
	}
	return max(0, last-first)
}

// ambiguity returns the error for a date that two orders read differently, if there is one.
func (c *calendar) ambiguity(a, b int) error {
	i := slices.IndexFunc(c.dates, func(d date) bool { return d.midnight[a] != d.midnight[b] })
	if i < 0 {
		return nil
	}
	first := map[string]string{dayFirst: "day", monthFirst: "month", yearFirst: "year"}
	return fmt.Errorf("%s could start with the %s or with the %s; say which with `date_order` dmy, mdy or ymd",
		c.dates[i].example, first[dateOrders[b]], first[dateOrders[a]])
}
