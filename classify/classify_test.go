package classify

import (
	"math"
	"reflect"
	"slices"
	"testing"
)

func TestAReportWorkedOutByHand(t *testing.T) {
	tally := NewTally([]string{"a", "b"})
	tally.Add([]string{"a", "b"}, "a", 0.95)
	tally.Add([]string{"a"}, "b", 0.95)
	tally.Add([]string{"new"}, "a", 0.55)
	tally.Add([]string{"b"}, "", 0)
	got := tally.Report()
	if math.Abs(got.Confidence-2.45/3) > 1e-6 || math.Abs(got.Calibration-(0.9+0.55)/3) > 1e-6 {
		t.Errorf("the confidence is %v, and the calibration error %v", got.Confidence, got.Calibration)
	}
	got.Confidence, got.Calibration = 0, 0
	want := Report{
		Rows: 4, Unanswered: 1, Unseen: 1, Precision: 1. / 4, Recall: 1. / 5,
		Labels:     []LabelScore{{"a", 2, 2, 0.5, 0.5}, {"b", 2, 1, 0, 0}, {"new", 1, 0, 0, 0}},
		Confusions: []Confusion{{"a", "b", 1}, {"new", "a", 1}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestRankPutsTheLaterOfEqualsFirst(t *testing.T) {
	scores := []float32{2, 5, -1, 5}
	for n, want := range map[int][]int{1: {3}, 2: {3, 1}, 9: {3, 1, 0, 2}} {
		if got := Rank(scores, n); !slices.Equal(got, want) {
			t.Errorf("the best %d are %v", n, got)
		}
	}
}

func TestStrongestAddsUpRepeats(t *testing.T) {
	got := Strongest([]Evidence{{"a", 1}, {"b", 1.5}, {"c", -2}, {"a", 1}}, 5)
	if !slices.Equal(got, []Evidence{{"a", 2}, {"b", 1.5}}) {
		t.Errorf("got %v", got)
	}
}
