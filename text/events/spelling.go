package events

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// The spellings of a time are regular expressions over its shape, which is its
// text with 0 for every digit. <name> stands for one of the parts below, and a
// space for any spaces and commas, or none. A spelling must match the whole text.
var spellings = []string{
	`<weekday>? <date> <weekday>? ((t|_|:|-|at)? <time> <zone>?|<zoneName>)?`,
	`<time> <zone>? (<gap><weekday>? <date>)?`,
	`<weekday>? <monthName> <day><gap><time> <zone>?<gap><year>`, // C, Java and date(1)
	`<year>(?P<month>00)(?P<day>00)[t_\s-](?P<hour>00):?(?P<minute>00)(:?(?P<second>00)<fraction>?)? <zone>?`,
}

var parts = map[string][]string{
	"date": {
		`<year>[-/.\s] <month>[-/.\s] <day>\.?`,
		`<year>[-/\s]<monthName>[-/\s]<day>`,
		`(?P<year>00|0000) [년年] <month> [월月] <day> [일日]`,
		`<day>(st|nd|rd|th|\.)?( of|[-/])? <monthName>[-/]? (?P<year>0000|00)`,
		`<monthName>[-/]? <day>(st|nd|rd|th)?([-/]|<gap>)(?P<year>0000|00)`,
		// Only the rest of the log, or the user, can tell which of these numbers is which.
		`(?P<first>00?)([-/\s]|(?P<dot>\.) )(?P<middle>00?)[-/.\s] (?P<last>0000|00?)\.?`,
	},
	"time": {
		`(<half> )?<hour>:<minute>(:<second><fraction>?)?( <half>)?`,
		`(<half> )?<hour> [시時时点]( <minute> [분分]( <second><fraction>? [초秒])?)?`,
		`<hour>\.(?P<minute>00)\.(?P<second>00)<fraction>?( <half>)?`,
		`<hour> <half>`,
	},
	"zone": {
		`<zoneName>`,
		// A name after an offset only repeats it, as Go, Java and JavaScript write.
		`(utc|gmt)? (?P<sign>[-+−])(?P<zoneHour>00?)(:?(?P<zoneMinute>00))?` +
			`( (<anyZoneName>|[-+]00(00)?|\[[\pL/_]+\]|\([\pL\s]{3,}\)))?`,
	},
	"gap":      {`[\s,]+`},
	"year":     {`(?P<year>0000)`},
	"month":    {`(?P<month>00?)`},
	"day":      {`(?P<day>00?)`},
	"hour":     {`(?P<hour>00?)`},
	"minute":   {`(?P<minute>00?)`},
	"second":   {`(?P<second>00?)`},
	"fraction": {`[.,](?P<fraction>0+)`},
	"weekday": {
		`(mon|tues?|wed|thu|thurs?|fri|sat|sun)\.?`, `(mon|tues|wednes|thurs|fri|satur|sun)day`,
		`[월화수목금토일]요일`, `[月火水木金土日]曜日`, `(星期|周)[一二三四五六日天]`, `[(（][월화수목금토일月火水木金土日][)）]`,
	},
	"half":        {`(?P<half>` + anyOf(halves) + `)`},
	"monthName":   {`(?P<monthName>` + anyOf(months) + `)\.?`},
	"zoneName":    {`(?P<zoneName>` + anyOf(zones) + `)`},
	"anyZoneName": {anyOf(zones), `cst|ist|bst|ast`}, // each of the last four names several zones
}

// halves gives the hour at which each half of the day starts.
var halves = map[string]int{
	"am": 0, "a.m.": 0, "a. m.": 0, "오전": 0, "上午": 0, "午前": 0, "vorm.": 0, "π.μ.": 0, "öö": 0, "ص": 0, "sa": 0,
	"pm": 12, "p.m.": 12, "p. m.": 12, "오후": 12, "下午": 12, "午後": 12, "nachm.": 12, "μ.μ.": 12, "ös": 12, "م": 12, "ch": 12,
}

// zones gives the hours by which each zone is ahead of UTC.
var zones = map[string]int{
	"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3,
	"wat": 1, "cat": 2, "sast": 2, "eat": 3, "pkt": 5, "ict": 7, "wib": 7, "hkt": 8, "sgt": 8, "awst": 8,
	"kst": 9, "jst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13, "brt": -3, "adt": -3,
	"edt": -4, "est": -5, "cdt": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8, "akdt": -8, "akst": -9, "hst": -10,
}

var months = func() map[string]int {
	numbers := map[string]int{"sept": 9}
	for month := time.January; month <= time.December; month++ {
		name := strings.ToLower(month.String())
		numbers[name] = int(month)
		numbers[name[:3]] = int(month)
	}
	return numbers
}()

// anyOf returns an expression for a table's words.
func anyOf(table map[string]int) string {
	words := slices.Sorted(maps.Keys(table))
	for i, word := range words {
		words[i] = strings.ReplaceAll(regexp.QuoteMeta(word), " ", `\s`)
	}
	return strings.Join(words, "|")
}

var timePattern = sync.OnceValue(func() *regexp.Regexp {
	reference := regexp.MustCompile(`P?<\w+>`)
	var expand func(choices []string) string
	expand = func(choices []string) string {
		return "(" + reference.ReplaceAllStringFunc(strings.Join(choices, "|"), func(name string) string {
			if name[0] == 'P' { // it names a group
				return name
			}
			return expand(parts[strings.Trim(name, "<>")])
		}) + ")"
	}
	return regexp.MustCompile("^" + strings.ReplaceAll(expand(spellings), " ", `[\s,]*`) + "$")
})

// span is where a number is in a text. It is empty if the text lacks the number.
type span struct{ from, to int }

func (s span) len() int { return s.to - s.from }

func (s span) in(text string) (n int) {
	for _, digit := range []byte(text[s.from:s.to]) {
		n = 10*n + int(digit-'0')
	}
	return n
}

// layout says how to read every time of one shape.
type layout struct {
	// date is the year, month and day, or if unordered the numbers as they come.
	date                           [3]span
	unordered, dotted              bool
	namedMonth                     int
	hour, minute, second, fraction span
	twelveHour                     bool
	half                           int // the hour at which it starts
	zoneSign, namedZone            int
	zoneHour, zoneMinute           span
}

// findLayout returns nil unless every part of a shape is understood.
func findLayout(shape string) *layout {
	// This may move the digits, so each is found again by the count of those before it.
	plain := strings.Join(strings.Fields(strings.ToLower(shape)), " ")
	match := timePattern().FindStringSubmatchIndex(plain)
	if match == nil {
		return nil
	}
	var digits []int // the place of each in shape
	for i := range len(shape) {
		if shape[i] == '0' {
			digits = append(digits, i)
		}
	}
	words, numbers := map[string]string{}, map[string]span{}
	for i, name := range timePattern().SubexpNames() {
		from, to := match[2*i], match[2*i+1]
		if name == "" || from < 0 {
			continue
		}
		// No part may come twice, and no hour may be cut from the end of a longer number.
		if words[name] != "" || name == "hour" && strings.HasSuffix(plain[:from], "0") {
			return nil
		}
		words[name] = plain[from:to]
		if plain[from] == '0' {
			start := digits[strings.Count(plain[:from], "0")]
			numbers[name] = span{start, start + min(to-from, 9)} // a fraction ends at nanoseconds
		}
	}
	l := &layout{
		date:      [3]span{numbers["year"], numbers["month"], numbers["day"]},
		unordered: words["first"] != "", dotted: words["dot"] != "", namedMonth: months[words["monthName"]],
		hour: numbers["hour"], minute: numbers["minute"], second: numbers["second"], fraction: numbers["fraction"],
		twelveHour: words["half"] != "", half: halves[words["half"]],
		zoneSign: -1, namedZone: zones[words["zoneName"]], zoneHour: numbers["zoneHour"], zoneMinute: numbers["zoneMinute"],
	}
	if l.unordered {
		l.date = [3]span{numbers["first"], numbers["middle"], numbers["last"]}
	}
	if words["sign"] == "+" {
		l.zoneSign = 1
	}
	return l
}

// timeOfDay returns the time in UTC from the start of a text's date.
func (l *layout) timeOfDay(text string) (at instant, ok bool) {
	hour, minute, second := l.hour.in(text), l.minute.in(text), l.second.in(text)
	zoneHour, zoneMinute := l.zoneHour.in(text), l.zoneMinute.in(text)
	if l.twelveHour && hour <= 12 {
		hour = hour%12 + l.half
	}
	endOfDay := hour == 24 && minute == 0 && second == 0
	wrongHalf := l.twelveHour && hour >= l.half+12
	if wrongHalf || hour > 23 && !endOfDay || minute > 59 || second > 60 || zoneHour > 14 || zoneMinute > 59 {
		return instant{}, false
	}
	zone := 60*l.namedZone + l.zoneSign*(60*zoneHour+zoneMinute)
	return instant{
		whole: int64(60*(60*hour+minute-zone) + second),
		nanos: int32(int64(l.fraction.in(text)) * powersOfTen[9-l.fraction.len()]),
	}, true
}
