package vocab

import (
	"reflect"
	"slices"
	"strconv"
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

func TestAddAllIsAdd(t *testing.T) {
	words := []string{""}
	for i := range 1000 {
		words = append(words, strconv.Itoa(i*i%211))
	}
	var one, all Vocabulary
	ids := make([]uint32, len(words))
	all.AddAll(ids[:1], words[:1])
	all.AddAll(ids[1:], words[1:])
	for i, word := range words {
		if want := one.Add(word, 1); int(ids[i]) != want {
			t.Fatalf("%q has the id %d, want %d", word, ids[i], want)
		}
	}
	if !slices.Equal(all.Counts, one.Counts) {
		t.Errorf("the counts are %v, want %v", all.Counts, one.Counts)
	}
}

func TestMakingAllAtOnceIsAdding(t *testing.T) {
	const n = 1<<14 - 1 // the fullest table
	want := &Vocabulary{}
	for i := range n {
		want.Add(strconv.Itoa(i*i), uint64(i))
	}
	got := OfDistinct(n, func(i int) (string, uint64) { return want.Word(i), want.Counts[i] })
	if !reflect.DeepEqual(got, want) {
		t.Error("the arrays differ")
	}
}
