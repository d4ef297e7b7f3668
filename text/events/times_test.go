package events

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// order numbers the times from 1, and returns their sequences as "1 2/3", or the error.
func order(cfg Config, times ...string) string {
	var log strings.Builder
	for i, text := range times {
		fmt.Fprintf(&log, "u;%d;%s\n", i+1, text)
	}
	got, err := sequences(log.String(), cfg)
	if err != nil {
		return err.Error()
	}
	return strings.NewReplacer("][", "/", `"`, "", "[", "", "]", "").Replace(got)
}

func TestZonesHalvesAndStamps(t *testing.T) {
	for _, text := range []string{
		"2024-01-15 23:30:00 +0900 KST", "2024-01-15 14:30:00 +0000 UTC", "2024-01-15 22:30:00 +0800 CST", "2024-01-15 17:30:00 +0300 +03",
		"2024-01-15 23:30 UTC+9", "2024-01-15 20:00:00+05:30", "2024-01-15 23:30:00+09", "2024-01-15T23:30+09:00[Asia/Seoul]",
		"Mon Jan 15 2024 23:30:00 GMT+0900 (Korean Standard Time)", "Mon Jan 15 09:30:00 EST 2024", "Mon Jan 15 14:30:00 +0000 2024",
		"2024/1/15 下午2:30", "2024/1/15 下午 02:30:00", "2024-01-15 2:30 오후", "2024年1月15日(月) 午後2時30分", "2024년 1월 15일 월요일 오후 2:30",
		"15/1/2024 2:30 p.\u00a0m.", "15.01.2024 2:30 ÖS", "2024-01-16 12:30 AM +10:00", "2024-01-15 12:30 PM -02:00", "14:30 15/01/2024",
		"Monday, January 15th, 2024 at 2:30 PM", "15-JAN-24 02.30.00.000000 PM", "2024-01-15 14:30:00,000", "2024-01-15 14:30 PM",
		"20240115T143000Z", "20240115 1430", "202401151430", "20240115143000000", "1.705.329.000", "1705329000,5", "1 705 329 000,125", "1,705329E+09",
	} {
		if got := order(Config{}, "2024-01-15T14:30:01Z", text, "2024-01-15T14:29:59Z"); got != "3 2 1" {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestNoPartOfATimeIsIgnored(t *testing.T) {
	for _, text := range []string{
		"2024-01-15 2:30 вечера", "2024-01-15 晚上8:30", "2024-01-15 14:30 CST", "2024-01-15 14:30 Asia/Seoul", "2024-01-15 14:30 AM",
		"2024-01-15 오전 2:30 PM", "2024-01-15 14:30 KST JST", "2024-01-15 14:30 +25:00", "2024-01-15 24:30", "2024-01-15 14:61", "2024-02-30",
		"2024-01-15 14:30 15:30", "2024-01-1514:30", "15 Marble 2024", "2024-01-15 monkey", "2024-01-15?", "~2024-01-15", "2024-01-15 7",
		"1/2/3", "0x10", "1_000", "NaN", "1,23,4", "1,000 000", "-",
	} {
		if got := order(Config{}, "2024-01-15", text); !strings.Contains(got, "line 3: ") || !strings.Contains(got, "is not a time") {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestTheWholeLogSettlesItsTimes(t *testing.T) {
	gap := Config{Gap: 30 * time.Minute}
	for _, c := range []struct {
		cfg         Config
		times, want string
	}{
		{Config{}, "23/12/30 24/01/02", "1 2"},
		{Config{}, "23/12/20 24/01/12", "could start with the year or with the day; say which with `date_order`"},
		{Config{DateOrder: yearFirst}, "23/12/30 24/01/02", "1 2"},
		{Config{DateOrder: dayFirst}, "23/12/30 24/01/02", "2 1"},
		{Config{DateOrder: dayFirst}, "1/13/2024", "does not fit `date_order=dmy`"},
		{Config{}, "31/12/23 01/01/24 15/01/24", "1 2 3"},
		{Config{}, "23.12.31 24.01.01 24.01.15", "1 2 3"},
		{Config{}, "12/31/23 1/2/24", "1 2"},
		{Config{}, "02.01.2024 01.02.2024", "1 2"},
		{Config{DateOrder: monthFirst}, "02.01.2024 01.02.2024", "2 1"},
		{Config{}, "2024-01-01 09:30", "has no date"},
		{gap, "10:31 09:30 10:00", "2 3/1"},

		{Config{}, "1,25 1,375 1,5", "1 2 3"},
		{Config{}, "0,375 1,375 2", "1 2 3"},
		{Config{}, "999 1,000 1,375", "1 2 3"},
		{Config{}, "2 1,375 1,000,000", "1 2 3"},
		{Config{}, "2,5 1.375 1.000.000", "1 2 3"},
		{Config{}, "-1.375 -1.25 1.375 2", "1 2 3 4"},
		{Config{}, "1,375 2,125", "1 2"},
		{Config{}, "1,375 2", "could have decimals or thousands"},
		{Config{}, "999 1.000", "could have decimals or thousands"},

		{gap, "202401010900 202401011100 202402011100", "1/2/3"},
		{gap, "202401010950 202401011010", "1 2"},
		{gap, "20240131235959999 20240201000000000", "1 2"},
		{Config{Gap: time.Hour}, "2024013123 2024020100 2024020102", "1 2/3"},
		{Config{Gap: 24 * time.Hour}, "20240131 20240201 20240203", "1 2/3"},
		{gap, "202401010900 202401011100 202401011170", "202401011170 does not"},
		{gap, "240101090000 240101110000", "could be a date as YYMMDDhhmmss"},
		{Config{Gap: gap.Gap, DateOrder: yearFirst}, "240101095000 240101101000 240101110000", "1 2/3"},
		{Config{}, "31122023 01012024", "could be a date as DDMMYYYY"},
		{Config{DateOrder: dayFirst}, "31122023 01012024", "1 2"},
		{gap, "1701010000 1701010100 1701020000", "1 2/3"},

		{Config{}, "45292.5 45292.375", "2 1"},
		{gap, "45292.375 45292.385 45293", "could count days, as a spreadsheet does, or seconds; say which with `time_unit`"},
		{Config{Gap: gap.Gap, TimeUnit: "days"}, "45292.375 45292.3958333333 45292.4166666667 45293", "1 2 3/4"},
		{Config{Gap: gap.Gap, TimeUnit: "s"}, "45292 45293 50000", "1 2/3"},
		{Config{Gap: gap.Gap, TimeUnit: "ms"}, "0 1800000 3600001", "1 2/3"},
		{Config{TimeUnit: "ms"}, "2024-01-01", "`time_unit` is for a column of plain numbers"},
		{gap, "0 1705329000000 1705329060000", "1/2 3"},
		{Config{}, "99999999999 100000000000", "1 2"},
		{Config{}, "1705329000000000002 1705329000000000001 1705329001", "2 1 3"},
	} {
		got := order(c.cfg, strings.Fields(c.times)...)
		if got != c.want && (len(c.want) < 10 || !strings.Contains(got, c.want)) {
			t.Errorf("%s: got %s, want %s", c.times, got, c.want)
		}
	}
}

func TestTimesThatTheStandardLibraryWrites(t *testing.T) {
	layouts := []string{
		time.RFC3339Nano, time.RFC1123Z, time.RubyDate, "2006-01-02 15:04:05.999999999 -0700 MST",
		"January 2, 2006 3:04:05 PM Z07:00", "02/Jan/2006:15:04:05 -0700", "20060102T150405Z0700",
	}
	rapid.Check(t, func(t *rapid.T) {
		want := time.Unix(rapid.Int64Range(-2e9, 4e9).Draw(t, "seconds"), 0)
		zone := time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "quarters"))
		text := want.In(zone).Format(rapid.SampledFrom(layouts).Draw(t, "layout"))
		c := newClock("")
		at, err := c.parse(cell{text: text})
		if err != nil {
			t.Fatal(err)
		}
		if got := (&interpretation{dates: c.calendar.dates}).seconds(at); got.whole != want.Unix() {
			t.Fatalf("%s is %d, not %d", text, want.Unix(), got.whole)
		}
	})
}

func FuzzTimes(f *testing.F) {
	f.Add("15/Jan/2024:14:30:00 +0000", "1,705,329,000.5", uint8(0))
	f.Add("24. 1. 15. 오후 2:30", "202401151430", uint8(3))
	f.Add("1,375", "45292.5", uint8(0))
	f.Add("31122023", "240101090000", uint8(1))
	f.Fuzz(func(t *testing.T, a, b string, choice uint8) {
		cfg := Config{Gap: time.Hour, DateOrder: []string{"", dayFirst, monthFirst, yearFirst}[choice%4]}
		c := newClock(cfg.DateOrder)
		var events []event
		for _, text := range []string{a, b} {
			if at, err := c.parse(cell{text: text}); err == nil {
				events = append(events, event{at: at})
			}
		}
		inf, err := c.infer(eventList{events}, cfg)
		if err != nil {
			return
		}
		for _, other := range append(inf.alternatives, alternative{change: func(*interpretation) {}}) {
			times := inf.interpretation
			other.change(&times)
			if slices.ContainsFunc(events, func(e event) bool { return uint32(times.seconds(e.at).nanos) >= 1e9 }) {
				t.Fatalf("%+v", events)
			}
		}
	})
}
