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

func TestNumbersAreReadAsSpreadsheetsShowThem(t *testing.T) {
	for comma, numbers := range map[bool]map[string]float64{
		false: {"1,200.50": 1200.5, "1,200": 1200, "$12.50": 12.5, "１２．５": 12.5, "−3": -3, "12,000원": 12000, "1,20,000": 120000, "1.250": 1.25, "40%": 40},
		true:  {"12,5": 12.5, "1.200,50 €": 1200.5, "1\u00a0200": 1200, "1,250": 1.25, "1.250": 1250, "12.5": 12.5, "1e3": 1000},
	} {
		for cell, want := range numbers {
			if got, ok := numberIn(cell, comma); !ok || got != want || showsDecimalComma(cell) && !comma {
				t.Errorf("%q is %v, want %v", cell, got, want)
			}
		}
		for _, cell := range []string{"", "$", "5 kg", "1.2M", "1,2,3", "NaN", "1 2"} {
			if got, ok := numberIn(cell, comma); ok {
				t.Errorf("%q is %v", cell, got)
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
		if _, ok := numberIn(cell, true); !ok && showsDecimalComma(cell) && len(cell) < 300 && strings.ContainsAny(cell, "0123456789") {
			t.Errorf("%q shows a decimal comma, but is no number", cell)
		}
		equal, err := parseCondition("a="+value, []string{"a"})
		unequal, other := parseCondition("a!="+value, []string{"a"})
		if err != nil || other != nil || equal.holds(cell) == unequal.holds(cell) {
			t.Errorf("= and != agree on %q and %q, or fail: %v, %v", value, cell, err, other)
		}
	})
}
