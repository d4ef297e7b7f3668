package subword

import (
	"slices"
	"testing"
)

func TestHashesAreFastTexts(t *testing.T) {
	for _, c := range []struct {
		word  string
		n     int
		first uint32
		count int
	}{{"ab", 3, 1218209508, 2}, {"é", 1, 1023043777, 1}, {"한국어", 3, 2209124397, 3}} {
		if got := (Scheme{MinN: c.n, MaxN: c.n}).AppendHashes(nil, c.word); got[0] != c.first || len(got) != c.count {
			t.Errorf("%s gives %v", c.word, got)
		}
	}
}

func TestJamoJoinWordsThatShareNoSyllable(t *testing.T) {
	for _, jamo := range []bool{false, true} {
		s := Scheme{MinN: 1, MaxN: 4, Jamo: jamo}
		a, b := s.AppendHashes(nil, "간"), s.AppendHashes(nil, "갈")
		if shared := slices.ContainsFunc(a, func(hash uint32) bool { return slices.Contains(b, hash) }); shared != jamo {
			t.Errorf("with jamo %v they share n-grams: %v", jamo, shared)
		}
	}
}
