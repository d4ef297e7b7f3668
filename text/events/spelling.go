package events

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wordloom/wordloom/internal/raw"
)

var grouped = regexp.MustCompile(`^\d{1,3}(([, \x{a0}\x{202f}']\d{3})+(\.\d+)?|(\.\d{3}){3,})$`)

// parseNumber also takes digits in groups, and a decimal comma.
func parseNumber(text string) (instant, bool) {
	if strings.IndexByte(text, ':') >= 0 || strings.IndexByte(text, '/') >= 0 || strings.Count(text, "-") > 1 && !strings.ContainsAny(text, "eE") {
		return instant{}, false
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return instant{whole: n, plain: true}, true
	}
	if len(text) > 3 && strings.Trim(text[:4], "0123456789") != "" && grouped.MatchString(text) {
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
	timeOfDay = regexp.MustCompile(strings.ReplaceAll(`(오전|오후)?\s*(\d{1,2})(?::|시\s*)(\d\d?)(?:(?::|분\s*)(\d\d?)(?:[.,](\d+))?초?|분)?\s*(?:([ap])\.?m\.?)?`+
		`(?:\s*(?:z|utc|gmt)?\s*(?:([+-])(\d\d):?(\d\d)?)?)?`, `\s`, `[\s\pZ]`))
	dateParts = regexp.MustCompile(`\d+|[a-z]+`)
	months    = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")
	fillers   = strings.Fields("t at of st nd rd th utc gmt mon tue wed thu fri sat sun")
	zones     = map[string]int{"kst": 9, "jst": 9, "cet": 1, "cest": 2, "est": -5, "edt": -4, "pst": -8, "pdt": -7}
)

// date is a time as it can be read. Where numeric, day and month were told only
// by their places, and each of the two readings is zero if it cannot be.
type date struct {
	monthFirst, dayFirst time.Time
	numeric              bool
}

// calendar reads dates and times as people and spreadsheets write them. A log has
// few ways to write them and few days, so it remembers what it found in each.
type calendar struct {
	shapes      map[string][]int // timeOfDay's match in a text with zeros for digits
	days        map[string]date
	text, other []byte
}

// remember returns what find makes of key, and keeps a bounded number of such results.
func remember[T any](memo *map[string]T, key []byte, find func(string) T) T {
	found, known := (*memo)[string(key)]
	if !known {
		if found = find(string(key)); *memo == nil || len(*memo) > 1<<16 {
			*memo = map[string]T{}
		}
		(*memo)[string(key)] = found
	}
	return found
}

// parse takes a time without a zone as UTC.
func (c *calendar) parse(cell string) date {
	c.text, c.other = append(c.text[:0], cell...), append(c.other[:0], cell...)
	for i, b := range c.text {
		switch {
		case b-'0' < 10:
			c.other[i] = '0'
		case b-'A' < 26:
			c.text[i], c.other[i] = b|0x20, b|0x20
		}
	}
	m := remember(&c.shapes, c.other, findTimeOfDay)
	if m == nil {
		return remember(&c.days, c.text, parseDay)
	}
	offset, ok := sinceMidnight(raw.String(c.text), m)
	c.other = append(append(append(c.other[:0], c.text[:m[0]]...), ' '), c.text[m[1]:]...)
	d := date{monthFirst: time.Unix(0, 0)} // for a time of day alone
	if len(bytes.TrimSpace(c.other)) > 0 {
		d = remember(&c.days, c.other, parseDay)
	}
	add := func(day time.Time) time.Time {
		if !ok || day.IsZero() {
			return time.Time{}
		}
		return day.Add(offset)
	}
	return date{add(d.monthFirst), add(d.dayFirst), d.numeric}
}

func findTimeOfDay(shape string) []int {
	return timeOfDay.FindStringSubmatchIndex(strings.Replace(shape, "/0000:", "/0000 ", 1)) // as in a web server's log
}

// sinceMidnight returns the time in UTC that timeOfDay matched.
func sinceMidnight(text string, match []int) (offset time.Duration, ok bool) {
	part := func(i int) string { return text[max(0, match[2*i]):max(0, match[2*i+1])] }
	number := func(digits string) (n time.Duration) {
		for _, digit := range []byte(digits) {
			n = 10*n + time.Duration(digit-'0')
		}
		return n
	}
	hour, minute, second := number(part(2)), number(part(3)), number(part(4))
	ok = hour <= 24 && minute < 60 && second <= 60
	if part(1) != "" || part(6) != "" {
		if hour %= 12; part(1) == "오후" || part(6) == "p" {
			hour += 12
		}
	}
	zone := number(part(8))*time.Hour + number(part(9))*time.Minute
	if part(7) == "-" {
		zone = -zone
	}
	fraction := part(5)[:min(9, len(part(5)))]
	return hour*time.Hour + minute*time.Minute + second*time.Second + number(fraction)*time.Duration(math.Pow10(9-len(fraction))) - zone, ok
}

// parseDay reads what is left without the time of day.
func parseDay(rest string) (d date) {
	var (
		numbers []int
		month   int
		offset  time.Duration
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
			return d
		}
	}
	day := func(year, month, day int) time.Time {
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
	case month > 0 && len(numbers) == 2 && long == 0:
		d.monthFirst = day(numbers[0], month, numbers[1])
	case month > 0 && len(numbers) == 2:
		d.monthFirst = day(numbers[1], month, numbers[0])
	case month > 0 || len(numbers) != 3:
	case long == 0, strings.Contains(rest, "년"):
		d.monthFirst = day(numbers[0], numbers[1], numbers[2])
	case long == 2 && strings.Contains(rest, "."): // no country puts the month first with dots
		d.monthFirst = day(numbers[2], numbers[1], numbers[0])
	case long == 2 || strings.Contains(rest, "/"):
		d = date{day(numbers[2], numbers[0], numbers[1]), day(numbers[2], numbers[1], numbers[0]), true}
	}
	return d
}
