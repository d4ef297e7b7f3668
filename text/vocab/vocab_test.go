package vocab

import (
	"slices"
	"testing"
)

func TestByCount(t *testing.T) {
	v := Of("b", "c", "", "a", "c").ByCount(9)
	for want, word := range []string{"c", "", "a", "b"} {
		if id, ok := v.ID(word); !ok || id != want || v.Word(id) != word {
			t.Errorf("%q has the id %d, want %d", word, id, want)
		}
	}
	if _, ok := v.ID("d"); ok || v.Total() != 5 || v.Validate() != nil {
		t.Errorf("got %+v", v)
	}
}

func TestNearSpellings(t *testing.T) {
	v := Of("sign", "Kings", "queen", "king", "한국어", "k")
	for word, want := range map[string][]string{
		"kign": {"sign", "king"}, "KINGZ": {"Kings", "king"}, "한국아": {"한국어"}, "zebra": {},
	} {
		if got := v.NearSpellings(word, 2); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
