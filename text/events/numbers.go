package events

import (
	"math"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/internal/lazy"
)

// The shapes of a number with a decimal point or a decimal comma. Its digits may
// be in groups, by one kind of mark, so 1,375 and 1.375 have both.
var (
	pointShape = lazy.Regexp(`^[-+]?((0+|0{1,3}((,000)+|([\pZ'’]000)+))(\.0*)?|\.0+)([eE][-+]?0+)?$`)
	commaShape = lazy.Regexp(`^[-+]?(0+|0{1,3}((\.000)+|([\pZ'’]000)+))(,0+)?([eE][-+]?0+)?$`)
)

// marks is what a log's numbers tell of points and commas.
type marks struct {
	decimalPoint, decimalComma bool // some number can only be read so
	// pointExample and commaExample are numbers such as 1.375 and 1,375.
	pointExample, commaExample string
	// Whatever writes 1,500 for one and a half also writes 2,000 for two. So padded
	// beside bare suggests that the mark groups digits.
	padded, bare bool
}

// parse reads a number whose shape allows a decimal point, a decimal comma, or both.
func (m *marks) parse(cell cell, point, comma bool) (at instant, ok bool) {
	text := cell.text
	mark := strings.IndexAny(text, ".,")
	if point && comma && mark >= 0 {
		if strings.TrimLeft(text, "+-")[0] != '0' && !strings.ContainsAny(text, "eE") {
			return m.parseUndecided(cell, text[mark])
		}
		point = text[mark] == '.'
	}
	decimal := byte('.')
	switch {
	case mark < 0:
	case point:
		m.decimalPoint = true
	default:
		m.decimalComma = true
		decimal = ','
	}
	return parseDecimal(text, decimal)
}

// parseUndecided reads a number such as 1,375 as 1375, for now.
func (m *marks) parseUndecided(cell cell, mark byte) (at instant, ok bool) {
	at, ok = parseDecimal(cell.text, 0)
	m.padded = m.padded || at.whole%10 == 0
	if mark == '.' {
		at.kind = undecidedPoint
		cell.keepFirst(&m.pointExample)
	} else {
		at.kind = undecidedComma
		cell.keepFirst(&m.commaExample)
	}
	return at, ok
}

// parseDecimal reads a number, and passes over the marks between groups of digits.
func parseDecimal(text string, decimal byte) (at instant, ok bool) {
	plain := make([]byte, 0, 32)
	for _, c := range []byte(text) {
		switch {
		case c == decimal:
			plain = append(plain, '.')
		case c >= '0' && c <= '9', c == '-', c == 'e', c == 'E':
			plain = append(plain, c)
		}
	}
	x, err := strconv.ParseFloat(string(plain), 64)
	if err != nil || math.Abs(x) > 9e18 {
		return instant{}, false
	}
	whole := math.Floor(x)
	return instant{whole: int64(whole), nanos: int32(min(math.Round((x-whole)*1e9), 1e9-1)), kind: number}, true
}

var powersOfTen = func() (powers [19]int64) {
	for i := range powers {
		powers[i] = int64(math.Pow10(i))
	}
	return powers
}()

// stamp is a way to write a time as one number.
type stamp struct {
	digits string
	// order, if set, is the date order without which such a number is just a number.
	order string
}

var stamps = []stamp{
	{"YYYYMMDD", ""}, {"YYYYMMDDhh", ""}, {"YYYYMMDDhhmm", ""}, {"YYYYMMDDhhmmss", ""}, {"YYYYMMDDhhmmssfff", ""},
	{"YYMMDD", yearFirst}, {"YYMMDDhhmm", yearFirst}, {"YYMMDDhhmmss", yearFirst},
	{"DDMMYYYY", dayFirst}, {"MMDDYYYY", monthFirst},
}

// hasLength reports whether n has the stamp's digits, but for a day's or month's leading zero.
func (s stamp) hasLength(n int64) bool {
	shortest := len(s.digits)
	if s.digits[0] != 'Y' {
		shortest--
	}
	return n >= powersOfTen[shortest-1] && n < powersOfTen[len(s.digits)]
}

// read returns the time, in 1900–2099, that a number of the stamp's length spells.
func (s stamp) read(at instant) (t instant, ok bool) {
	rest := at.whole
	digits := s.digits
	var year, month, day, hour, minute, second, milli int64
	for digits != "" {
		field := digits[len(digits)-1]
		start := strings.IndexByte(digits, field)
		size := powersOfTen[len(digits)-start]
		value := rest % size
		rest /= size
		digits = digits[:start]
		switch field {
		case 'Y':
			year = value
		case 'M':
			month = value
		case 'D':
			day = value
		case 'h':
			hour = value
		case 'm':
			minute = value
		case 's':
			second = value
		case 'f':
			milli = value
		}
	}
	if s.order == yearFirst {
		year += 2000
	}
	if year < 1900 || year > 2099 || hour > 23 || minute > 59 || second > 59 {
		return instant{}, false
	}
	start, ok := midnight(int(year), int(month), int(day))
	return instant{whole: start + 3600*hour + 60*minute + second, nanos: max(at.nanos, int32(milli*1e6))}, ok
}

// units gives the nanoseconds in each [Config.TimeUnit].
var units = map[string]int64{"days": secondsPerDay * 1e9, "s": 1e9, "ms": 1e6, "us": 1e3, "ns": 1}

// epochUnit returns the unit, in nanoseconds, in which n is a time in 1973–2106, or 0.
func epochUnit(n int64) int64 {
	for unit := int64(1e9); unit > 0 && n >= 1e8; unit /= 1000 {
		if n < 1<<32 {
			return unit
		}
		n /= 1000
	}
	return 0
}

// inUnit turns a number of units, each of so many nanoseconds, into seconds.
func inUnit(at instant, unit int64) instant {
	if unit > 1e9 { // a spreadsheet keeps a time of day to about a millisecond
		millis := int64(math.Round(float64(at.nanos) / 1e9 * float64(unit/1e6)))
		return instant{whole: at.whole*(unit/1e9) + millis/1000, nanos: int32(millis % 1000 * 1e6)}
	}
	perSecond := 1e9 / unit
	whole, rest := at.whole/perSecond, at.whole%perSecond
	if rest < 0 {
		whole--
		rest += perSecond
	}
	return instant{whole: whole, nanos: int32(rest*unit + int64(at.nanos)/perSecond)}
}
