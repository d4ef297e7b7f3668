package events

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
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
	for _, layout := range []string{time.RFC3339, time.DateTime} {
		if len(text) > 10 && text[4] == '-' && text[10] == layout[10] {
			if t, err := time.Parse(layout, text); err == nil {
				return fromTime(t), nil
			}
		}
	}
	monthFirst, dayFirst, numeric := parseDate(text)
	switch {
	case monthFirst.IsZero() && dayFirst.IsZero():
		return instant{}, fmt.Errorf("%q is not a time; give --order-by a column of numbers, or of dates such as 2024-01-31 09:30:00", text)
	case !numeric || monthFirst.Equal(dayFirst):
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
func (c *clock) settle(events []event, order DateOrder, gap time.Duration) error {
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
	for i := range events {
		at := &events[i].at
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
func swapMatters(events []event, between bool) bool {
	times := make([]instant, len(events))
	for i, e := range events {
		times[i] = e.at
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

var grouped = regexp.MustCompile(`^\d{1,3}(([, \x{a0}\x{202f}']\d{3})+(\.\d+)?|(\.\d{3}){3,})$`)

// parseNumber also takes digits in groups, and a decimal comma.
func parseNumber(text string) (instant, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return instant{whole: n, plain: true}, true
	}
	if strings.ContainsAny(text, ":/") {
		return instant{}, false
	}
	if grouped.MatchString(text) {
		drop := ", \u00a0\u202f'"
		if strings.Count(text, ".") > 1 {
			drop = "."
		}
		text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(drop, r) }), "")
	}
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || !(math.Abs(x) < 9e18) {
		return instant{}, false
	}
	return instant{whole: int64(math.Floor(x)), nanos: int32((x - math.Floor(x)) * 1e9), plain: true}, true
}

var (
	timeOfDay = regexp.MustCompile(`(오전|오후)?\s*(\d{1,2})(?::|시\s*)(\d\d?)(?:(?::|분\s*)(\d\d?)(?:[.,](\d+))?초?|분)?\s*(?:([ap])\.?m\.?)?` +
		`(?:\s*(?:z|utc|gmt)?\s*(?:([+-])(\d\d):?(\d\d)?)?)?`)
	dateParts = regexp.MustCompile(`\d+|[a-z]+`)
	months    = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")
	fillers   = strings.Fields("t at of st nd rd th utc gmt mon tue wed thu fri sat sun")
	zones     = map[string]int{"kst": 9, "jst": 9, "cet": 1, "cest": 2, "est": -5, "edt": -4, "pst": -8, "pdt": -7}
)

// parseDate reads a date and time as people and spreadsheets write them. Where
// numeric, day and month were told only by their places, and each of the two
// readings is zero if it cannot be. A time without a zone is taken as UTC.
func parseDate(text string) (monthFirst, dayFirst time.Time, numeric bool) {
	text = strings.Join(strings.Fields(strings.ToLower(text)), " ")
	if at := strings.Index(text, "/20"); at > 0 && len(text) > at+5 && text[at+5] == ':' { // a web server's log
		text = text[:at+5] + " " + text[at+6:]
	}
	offset, rest, ok := cutTimeOfDay(text)
	if !ok {
		return
	}
	var (
		numbers []int
		month   int
		long    = -1 // which number has four digits
	)
	for _, part := range dateParts.FindAllString(rest, 8) {
		short := part[:min(3, len(part))]
		if n, err := strconv.Atoi(part); err == nil {
			if len(part) == 4 {
				long = len(numbers)
			}
			numbers = append(numbers, n)
		} else if hours, ok := zones[part]; ok {
			offset -= time.Duration(hours) * time.Hour
		} else if i := slices.Index(months, short); i >= 0 {
			month = i + 1
		} else if !slices.Contains(fillers, short) {
			return
		}
	}
	date := func(year, month, day int) time.Time {
		if year < 100 {
			year = 1969 + (year+31)%100
		}
		t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
		if t.Day() != day || int(t.Month()) != month || year < 1000 || year > 9999 {
			return time.Time{}
		}
		return t.Add(offset)
	}
	switch {
	case strings.TrimSpace(rest) == "" && rest != text: // a time of day alone
		monthFirst = date(1970, 1, 1)
	case month > 0 && len(numbers) == 2 && long == 0:
		monthFirst = date(numbers[0], month, numbers[1])
	case month > 0 && len(numbers) == 2:
		monthFirst = date(numbers[1], month, numbers[0])
	case month > 0 || len(numbers) != 3:
	case long == 0, strings.Contains(rest, "년"):
		monthFirst = date(numbers[0], numbers[1], numbers[2])
	case long == 2 && strings.Contains(rest, "."): // no country puts the month first with dots
		monthFirst = date(numbers[2], numbers[1], numbers[0])
	case long == 2 || strings.Contains(rest, "/"):
		return date(numbers[2], numbers[0], numbers[1]), date(numbers[2], numbers[1], numbers[0]), true
	}
	return monthFirst, time.Time{}, false
}

// cutTimeOfDay returns the time since midnight UTC, and the text without it.
func cutTimeOfDay(text string) (offset time.Duration, rest string, ok bool) {
	m := timeOfDay.FindStringSubmatch(text)
	if m == nil {
		return 0, text, true
	}
	n := func(i int) time.Duration {
		x, _ := strconv.Atoi(m[i])
		return time.Duration(x)
	}
	hour := n(2)
	if m[1] != "" || m[6] != "" {
		if hour %= 12; m[1] == "오후" || m[6] == "p" {
			hour += 12
		}
	}
	zone := n(8)*time.Hour + n(9)*time.Minute
	if m[7] == "-" {
		zone = -zone
	}
	m[5] = (m[5] + "000000000")[:9]
	return hour*time.Hour + n(3)*time.Minute + n(4)*time.Second + n(5) - zone, strings.Replace(text, m[0], " ", 1), n(2) <= 24 && n(3) < 60 && n(4) <= 60
}
