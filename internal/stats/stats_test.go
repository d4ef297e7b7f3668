package stats

import (
	"math"
	"testing"
)

func TestIntervalsMatchTheTablesOfStudentsT(t *testing.T) {
	for df, want := range map[int]float64{1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 9: 2.262, 30: 2.042, 99: 1.984} {
		if got := Interval(1, 1, df); math.Abs(got[1]-1-want) > 1e-3 || math.Abs(got[0]-1+want) > 1e-3 {
			t.Errorf("df %d: %v, want 1 ± %v", df, got, want)
		}
	}
	if got := Bootstrap(0, []float64{4, 5, 6}); math.Abs(got[1]-4.303) > 1e-3 {
		t.Errorf("the bootstrap's interval is %v", got)
	}
}
