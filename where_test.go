package wordloom

import (
	"strings"
	"testing"
)

func TestConditions(t *testing.T) {
	for text, cells := range map[string]struct{ pass, fail []string }{
		"a=Comedy | drama": {[]string{"comedy", "War|Drama", "war, drama"}, []string{"", "dramas", "dark comedy"}},
		"a!=x":             {[]string{"", "xy"}, []string{"X", "y;x"}},
		"a=1":              {[]string{"1.0", "2|1"}, []string{"10", "one"}},
		"a=":               {[]string{""}, []string{"x"}},
		"a < 20":           {[]string{"3", "-1e3"}, []string{"20", "100", "", "free", "NaN"}},
		"a>=2024-03":       {[]string{"2024-03", "2024-11-01"}, []string{"2024-02-29", ""}},
		"a~x=y":            {[]string{"0X=Y1"}, []string{"x"}},
		// Long ids are not rounded, as numbers would be.
		"a=9007199254740993": {[]string{"9007199254740993"}, []string{"9007199254740992"}},
	} {
		c, err := parseCondition(text, []string{"A"})
		if err != nil {
			t.Fatal(err)
		}
		for i, cell := range append(cells.pass, cells.fail...) {
			if want := i < len(cells.pass); c.holds(cell) != want {
				t.Errorf("%s of %q is not %v", text, cell, want)
			}
		}
	}
}

func FuzzConditions(f *testing.F) {
	f.Add("1|x", "x, y")
	f.Fuzz(func(t *testing.T, value, cell string) {
		if strings.HasPrefix(value, "=") { // which would make another operator
			return
		}
		equal, err := parseCondition("a="+value, []string{"a"})
		unequal, other := parseCondition("a!="+value, []string{"a"})
		if err != nil || other != nil || equal.holds(cell) == unequal.holds(cell) {
			t.Errorf("= and != agree on %q and %q, or fail: %v, %v", value, cell, err, other)
		}
	})
}
