package events

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"
)

func sequences(log string, cfg Config) (string, error) {
	cfg.Item, cfg.GroupBy, cfg.OrderBy, cfg.Stdin = "item", "user", "time", strings.NewReader("user;item;time\n"+log)
	l, err := Load(context.Background(), []string{"-"}, cfg)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for items := range l.Sequences() {
		fmt.Fprintf(&out, "%q", items)
	}
	return out.String(), nil
}

func TestSequences(t *testing.T) {
	const log = "a;007;100\nb;X y;5\na;7;20\na;1e3;100\na;;30\na;late;9000\n"
	for gap, want := range map[time.Duration]string{0: `["7" "007" "1e3" "late"]["X y"]`, time.Hour: `["7" "007" "1e3"]["late"]["X y"]`} {
		if got, err := sequences(log, Config{Gap: gap}); got != want {
			t.Errorf("gap %v: got %s, %v", gap, got, err)
		}
	}
}

func TestSpellingsOfOneTime(t *testing.T) {
	for _, text := range []string{
		"1705329000", "1705329000000", "1.705329e9", "1,705,329,000", "1705329000.0", "20240115143000",
		"2024-01-15T14:30:00Z", "2024-01-15 23:30:00+09:00", "2024-01-15 14:30", "2024/1/15 14:30:00.000", "2024-01-15T09:30:00-0500",
		"1/15/2024 2:30 PM", "1/15/24 14:30", "15.01.2024 14:30", "Jan 15, 2024 2:30:00 p.m.", "Mon, 15 Jan 2024 14:30:00 GMT",
		"15/Jan/2024:14:30:00 +0000", "2024. 1. 15. 오후 2:30", "2024년 1월 15일 14시 30분", "2024-01-15 23:30:00 KST",
		"1/15/2024 2:30\u202fPM", "2024-01-15T14:30:00", "2024-01-15t14:30:00.0000000001z",
	} {
		got, err := sequences("u;c;2024-01-15T14:30:01Z\nu;b;"+text+"\nu;a;2024-01-15T14:29:59Z\n", Config{})
		if got != `["a" "b" "c"]` {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

func TestDatesThatReadEitherWay(t *testing.T) {
	const log = "u;a;1/2/2024\nu;b;2/1/2024\n"
	for _, c := range []struct {
		log   string
		order string
		want  string
	}{
		{log, "", `line 2: "1/2/2024" could start with the day`},
		{log, dayFirst, `["b" "a"]`},
		{log, monthFirst, `["a" "b"]`},
		{log + "v;c;13/1/2024\n", "", `["b" "a"]["c"]`},
		{"u;b;1/3/2024\nu;a;1/2/2024\n", "", `["a" "b"]`},
		{"u;a;13/1/2024\nu;b;1/13/2024\n", "", "does not fit"},
		{"u;a;soon\n", "", `line 2: "soon" is not a time`},
		{"u;a;5\nu;b;\n", "", "line 3 has no time"},
		{"u;a;5\nu;b;2024-01-01\n", "", "plain number among dates"},
	} {
		if got, err := sequences(c.log, Config{DateOrder: c.order}); !strings.Contains(fmt.Sprint(got, err), c.want) {
			t.Errorf("%q %s: got %s, %v", c.log, c.order, got, err)
		}
	}
}

func FuzzLog(f *testing.F) {
	f.Add("a;007;100\nb;\"X y\";1,5\na;;2024-01-31\n;c;\n")
	f.Fuzz(func(t *testing.T, log string) {
		got, err := sequences(log, Config{Gap: time.Hour})
		if err == nil && (strings.HasPrefix(got, `[]`) || strings.HasPrefix(got, `[""`)) {
			t.Fatalf("%s starts with an empty sequence or item", got)
		}
	})
}
