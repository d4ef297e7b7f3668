package events

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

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
